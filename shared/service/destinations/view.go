package destinations

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// List lists a user's destinations with their health.
func (s *Service) List(ctx context.Context, user domain.User) ([]wire.Destination, error) {
	refs := listing.Map(user.Destinations, func(d domain.Destination) domain.OutboxRef { return outboxOf(user, d.ID) })
	boxes, err := s.Store.Outboxes(ctx, refs...)
	if err != nil {
		return nil, fmt.Errorf("reading the outboxes of user %s: %w", user.ID, err)
	}
	return listing.Map(user.Destinations, func(d domain.Destination) wire.Destination {
		return destinationView(d, boxes[outboxOf(user, d.ID)])
	}), nil
}

// Get returns one destination.
func (s *Service) Get(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	d, err := destinationOf(&user, id)
	if err != nil {
		return wire.Destination{}, err
	}
	ref := outboxOf(user, id)
	boxes, err := s.Store.Outboxes(ctx, ref)
	if err != nil {
		return wire.Destination{}, fmt.Errorf("reading the outbox of destination %s: %w", id, err)
	}
	return destinationView(*d, boxes[ref]), nil
}

// destinationView shows a destination without its secrets.
func destinationView(d domain.Destination, box domain.Outbox) wire.Destination {
	view := wire.Destination{
		ID:          d.ID,
		Kind:        d.Kind,
		Name:        d.Name,
		Host:        outbound.MaskPath(d.URL),
		ChatID:      d.ChatID,
		RoutedOnly:  d.RoutedOnly,
		OneTap:      d.OneTap,
		TrackOpens:  d.TrackOpens,
		Calm:        d.Calm,
		Mention:     d.Mention,
		Body:        d.Body,
		HeaderNames: slices.Sorted(maps.Keys(d.Headers)),
		Buttons:     d.SigningSecret != "",
	}
	if d.Calm {
		view.DailyCap = d.DailyCap
		view.DigestOnly = d.DigestOnly
	}
	if d.Kind == domain.Email {
		view.Host = notify.Mailbox(d)
	}
	showHealth(&view, d, box)
	return view
}

func showHealth(view *wire.Destination, d domain.Destination, box domain.Outbox) {
	condition := outbox.ConditionOf(d, box)
	view.FailingSince = condition.Since
	switch condition.State {
	case domain.Working:
		view.State = wire.StateUntested
		if condition.Proven {
			view.State = wire.StateOK
		}
	case domain.Blocked:
		view.State = string(d.Blocked)
		view.Error = "its alerts wait until the address is confirmed"
		if !condition.Since.IsZero() {
			view.Error = "urgent alerts wait until the address is confirmed"
		}
		view.Advice = "Have the confirming mail sent again, and follow its link."
	default:
		view.State = wire.StateFailing
		if condition.State == domain.Paused {
			view.State = wire.StatePaused
		}
		view.FailedTest = condition.FailedTest
		view.Error = condition.Problem
		view.Advice = notify.Advice(d.Kind, condition.Status)
	}
}

// testResult shows what came of a message that was sent past the outbox.
func testResult(to domain.Destination, result notify.Result) wire.TestResult {
	view := wire.TestResult{OK: result.OK, Status: result.Status, Answer: result.Answer, Problem: result.Problem}
	if !result.OK {
		view.Advice = notify.Advice(to.Kind, result.Status)
	}
	return view
}

// showSecrets adds what is shown only when it is made.
func (s *Service) showSecrets(view *wire.Destination, user domain.User, d domain.Destination) {
	view.Secret = d.Secret
	if d.Kind == domain.AtomFeed {
		view.FeedURL = link.FeedURL(s.BaseURL, outboxOf(user, d.ID), d.LinkKey)
	}
}

// loopbackNotice warns that the links in a destination's messages will not work on another device.
func (s *Service) loopbackNotice(d domain.Destination) string {
	if d.SigningSecret != "" && !strings.HasPrefix(s.BaseURL, "https:") {
		return "Its buttons will not work until Slack can reach FeedMe at a public https address. " +
			"Serve with such a --base-url, or remove the signing secret to get links."
	}
	base, err := url.Parse(s.BaseURL)
	if err != nil || !notify.IsLoopback(base) || d.Kind == domain.Webhook || d.Kind == domain.Desktop {
		return ""
	}
	return "Its links point to " + s.BaseURL + ", so they will work only on this machine. " +
		"To use them from a phone, serve with a --base-url that the phone can reach."
}
