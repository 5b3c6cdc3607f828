package outbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/store"
)

// A later telling of a story does not interrupt a calm destination that has had an earlier one. The classify step
// names such destinations in Decision.Folded, and there the alert is simply one of the daily digest's.

// tellingsShown is how many later tellings of one story a digest names. Its page has the rest.
const tellingsShown = 10

// digestBundle ranks a digest's alerts, with each story in one place. What the destination has had of a story
// already is no longer news, so those places come last.
func (w *worker) digestBundle(ctx context.Context, timing domain.Timing, found gathering) (domain.Bundle, error) {
	stories := byStory(found.kept)
	sentBefore, err := w.firstsSentBefore(ctx, stories)
	if err != nil {
		return domain.Bundle{}, err
	}
	var news, told []domain.Delivery
	for _, d := range found.kept {
		tellings := stories[storyOf(d)]
		if d.Alert != tellings[0].Alert {
			continue
		}
		for _, other := range tellings {
			d.Score = max(d.Score, other.Score)
		}
		if d.Folded || sentBefore[storyOf(d)] {
			told = append(told, d)
		} else {
			news = append(news, d)
		}
	}
	slices.SortStableFunc(told, byRank)

	var alerts []string
	under := map[string][]string{}
	for _, d := range slices.Concat(ranked(news, w.user.Settings.Digest.Shown()), told) {
		tellings := alertsOf(stories[storyOf(d)])
		alerts = append(alerts, tellings...)
		if sentBefore[storyOf(d)] {
			under[storyOf(d)] = tellings
		} else if len(tellings) > 1 {
			under[d.Alert] = tellings[1:]
		}
	}
	bundle := newBundle(timing, alerts, w.checkInForDigest(ctx, timing, found.held))
	bundle.Tellings = under
	return bundle, nil
}

func storyOf(d domain.Delivery) string { return cmp.Or(d.Story, d.Alert) }

// byStory groups deliveries by the first telling of their story, which leads its group if it is among them.
func byStory(deliveries []domain.Delivery) map[string][]domain.Delivery {
	stories := map[string][]domain.Delivery{}
	for _, d := range deliveries {
		if d.Story == "" {
			stories[d.Alert] = slices.Insert(stories[d.Alert], 0, d)
		} else {
			stories[d.Story] = append(stories[d.Story], d)
		}
	}
	return stories
}

// firstsSentBefore returns the first tellings that an earlier message brought here, and that the digest is to name
// again. One that went only elsewhere is never named: it may come from a feed that this place's readers must not see.
func (w *worker) firstsSentBefore(ctx context.Context, stories map[string][]domain.Delivery) (map[string]bool, error) {
	if w.to.Kind == domain.Webhook || notify.Collected(w.to.Kind) { // a program would take it for another alert
		return nil, nil
	}
	var absent []string
	for first, tellings := range stories {
		if tellings[0].Alert != first {
			absent = append(absent, first)
		}
	}
	if len(absent) == 0 {
		return nil, nil
	}
	slices.Sort(absent)
	finished, err := w.step.Store.Finished(ctx, w.wake.OutboxRef, absent, w.state.LastBundled)
	if err != nil {
		return nil, fmt.Errorf("reading what became of %d first tellings: %w", len(absent), err)
	}
	sent := map[string]bool{}
	for _, first := range absent {
		sent[first] = finished[first].State == domain.Sent
	}
	return sent, nil
}

// shownOf returns the alerts that a digest's messages show for some of its places, and how many of the digest's own
// alerts are among them.
func shownOf(places []domain.Place) (alerts []string, own int) {
	for _, place := range places {
		place.Tellings = place.Tellings[:min(tellingsShown, len(place.Tellings))]
		alerts = append(alerts, place.Alerts()...)
		own += len(place.Tellings)
		if !place.SentBefore {
			own++
		}
	}
	return alerts, own
}

// inPlace returns an item as it stands in one of a digest's places.
func inPlace(item notify.Item, places []domain.Place) notify.Item {
	for _, place := range places {
		switch {
		case place.Lead == item.AlertID:
			item.SentBefore = place.SentBefore
		case slices.Contains(place.Tellings, item.AlertID):
			item.Under = place.Lead
		}
	}
	return item
}

// Unfold takes an alert out of its story, and sends it at once wherever the story had kept it for the digest.
// It does nothing to an alert that is in no story, so it is safe to repeat.
func (s *Step) Unfold(ctx context.Context, user domain.User, id string) error {
	alert, decision, err := s.Store.HistoryItem(ctx, user, id)
	if err != nil || decision.Story == "" {
		return err
	}
	team, err := s.Store.Team(ctx, user.Team)
	if err != nil {
		return fmt.Errorf("reading team %s: %w", user.Team, err)
	}
	// The deliveries go first. Without its mark and without a row, the alert would be in no message at all.
	for _, to := range user.Destinations {
		if !slices.Contains(decision.Folded, to.ID) {
			continue
		}
		if err := s.requeue(ctx, refOf(user, to), again(alert, decision, to, nil, s.Now())); err != nil {
			return err
		}
	}
	err = s.Store.AmendDecision(ctx, team, store.DecisionRef{User: user.ID, Alert: id}, func(d *domain.Decision) {
		d.Story = ""
		d.Folded = nil
	})
	if err != nil {
		return fmt.Errorf("taking alert %s out of its story: %w", id, err)
	}
	return nil
}
