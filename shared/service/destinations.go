package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

func outboxOf(user domain.User, destination string) domain.OutboxRef {
	return domain.OutboxRef{Team: user.Team, User: user.ID, Destination: destination}
}

func wakeJob(user domain.User, destination string, request domain.Request) domain.Job {
	return domain.Job{Wake: &domain.Wake{OutboxRef: outboxOf(user, destination), Request: request}}
}

func (s *Service) wakeAll(user domain.User, request domain.Request) []domain.Job {
	return views(user.Destinations, func(d domain.Destination) domain.Job { return wakeJob(user, d.ID, request) })
}

func destinationView(d domain.Destination, box domain.Outbox) wire.Destination {
	view := wire.Destination{
		ID: d.ID, Kind: d.Kind, Name: d.Name, ChatID: d.ChatID, State: wire.StateOK,
		OneTap: d.OneTap, TrackOpens: d.TrackOpens, Calm: d.Calm, DailyCap: d.DailyCap,
	}
	if d.URL != "" {
		view.Host, view.URLHash = outbound.MaskPath(d.URL), wire.URLHash(d.ID, d.URL)
	}
	if trouble := box.Progress.Trouble; trouble.Failures > 0 && !box.Request.Resume {
		view.State, view.FailingSince, view.Error = wire.StateFailing, trouble.Since, trouble.Error
		if trouble.Paused {
			view.State = wire.StatePaused
		}
	}
	return view
}

// Destinations lists a user's destinations with their health.
func (s *Service) Destinations(ctx context.Context, user domain.User) ([]wire.Destination, error) {
	boxes, err := s.store.Outboxes(ctx, views(user.Destinations, func(d domain.Destination) domain.OutboxRef { return outboxOf(user, d.ID) })...)
	return views(user.Destinations, func(d domain.Destination) wire.Destination { return destinationView(d, boxes[outboxOf(user, d.ID)]) }), err
}

// destinationOf finds one of a user's destinations, to read or to change.
func destinationOf(user *domain.User, id string) (*domain.Destination, error) {
	if i := slices.IndexFunc(user.Destinations, func(d domain.Destination) bool { return d.ID == id }); i >= 0 {
		return &user.Destinations[i], nil
	}
	return nil, domain.ErrNotFound.Errorf("you have no such destination; check the id")
}

// Destination returns one destination.
func (s *Service) Destination(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	d, err := destinationOf(&user, id)
	if err != nil {
		return wire.Destination{}, err
	}
	boxes, err := s.store.Outboxes(ctx, outboxOf(user, id))
	return destinationView(*d, boxes[outboxOf(user, id)]), err
}

// CreateDestination adds a destination. It sends nothing.
func (s *Service) CreateDestination(ctx context.Context, user domain.User, request wire.NewDestination) (wire.Destination, error) {
	kind := request.Kind
	if kind == "" && request.URL != nil {
		kind, _ = notify.Infer(strings.TrimSpace(*request.URL))
	}
	kind = cmp.Or(kind, domain.Webhook)
	d := domain.Destination{
		ID: domain.RandomID(10), Kind: kind, Name: string(kind), LinkKey: domain.RandomID(40),
		OneTap: notify.OneTap(kind), Calm: kind != domain.Webhook, DailyCap: domain.DefaultDailyCap,
	}
	if kind == domain.Webhook {
		d.Secret = notify.NewSecret()
	}
	if err := s.applyDestination(&d, request.DestinationChange); err != nil {
		return wire.Destination{}, err
	}
	var jobs []domain.Job
	if user.Settings.Digest.Held {
		jobs = append(jobs, wakeJob(user, d.ID, domain.Request{Rescan: true})) // to set the digest's timer
	}
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		if len(u.Destinations) >= domain.MaxDestinations {
			return domain.ErrInvalid.Errorf("a user has at most %d destinations; delete one first", domain.MaxDestinations)
		}
		for n := 2; request.Name == nil && nameTaken(*u, d); n++ {
			d.Name = fmt.Sprintf("%s %d", kind, n)
		}
		u.Destinations = append(u.Destinations, d)
		return checkName(*u, d)
	}, jobs...)
	view := destinationView(d, domain.Outbox{})
	view.Secret = d.Secret
	if kind != domain.Webhook && kind != domain.Desktop && isLoopback(s.BaseURL()) {
		view.Notice = "The thumbs in its messages point to " + s.BaseURL() + ", so they will work only on this machine. To rate from a phone, serve with a --base-url that the phone can reach."
	}
	return view, err
}

// ChangeDestination changes a destination.
func (s *Service) ChangeDestination(ctx context.Context, user domain.User, id string, change wire.DestinationChange) (wire.Destination, error) {
	request := domain.Request{Rescan: true, Resume: change.URL != nil || change.ChatID != nil}
	user, err := s.updateUser(ctx, user, func(u *domain.User) error {
		d, err := destinationOf(u, id)
		if err != nil {
			return err
		}
		if err := s.applyDestination(d, change); err != nil {
			return err
		}
		return checkName(*u, *d)
	}, wakeJob(user, id, request))
	if err != nil {
		return wire.Destination{}, err
	}
	return s.Destination(ctx, user, id)
}

// ReplaceSecret revokes the links that were sent to a destination, and gives a webhook a new signing secret.
func (s *Service) ReplaceSecret(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	var secret string
	user, err := s.updateUser(ctx, user, func(u *domain.User) error {
		d, err := destinationOf(u, id)
		if err != nil {
			return err
		}
		if d.LinkKey = domain.RandomID(40); d.Kind == domain.Webhook {
			d.Secret = notify.NewSecret()
		}
		secret = d.Secret
		return nil
	})
	if err != nil {
		return wire.Destination{}, err
	}
	view, err := s.Destination(ctx, user, id)
	view.Secret = secret
	return view, err
}

// DeleteDestination removes a destination with its outbox. It refuses while a subscription or rule
// sends there alone, whose alerts would then go nowhere or to places that were not meant for them.
func (s *Service) DeleteDestination(ctx context.Context, user domain.User, id string) error {
	subs, err := s.store.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return err
	}
	_, err = s.updateUser(ctx, user, func(u *domain.User) error {
		if _, err := destinationOf(u, id); err != nil {
			return err
		}
		only := func(route []string) bool { return slices.Equal(u.Existing(route), []string{id}) }
		if slices.ContainsFunc(subs, func(sub domain.Subscription) bool { return only(sub.Destinations) }) ||
			slices.ContainsFunc(u.Rules, func(rule domain.Rule) bool { return only(rule.Destinations) }) {
			return domain.ErrInvalid.Errorf("a subscription or a rule sends only to this destination; give it another first")
		}
		u.Destinations = slices.DeleteFunc(u.Destinations, func(d domain.Destination) bool { return d.ID == id })
		return nil
	}, wakeJob(user, id, domain.Request{}))
	return err
}
