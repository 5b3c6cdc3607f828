package classify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/store"
)

// Two feeds often bring one article in the same instant. If the earlier copy has been there for less than
// raceWindow and is not decided yet, the later one waits once, for raceWait.
const (
	raceWindow = time.Minute
	raceWait   = 2 * time.Second
)

// repeat says where a subscriber already gets an alert's article, from other sources' copies.
type repeat struct {
	// first is a copy that was kept for them, under their own name for its source.
	first domain.Alert
	// destinations are those on the alert's route that got a copy, or will get one no later than this alert.
	destinations []string
	// everywhere is set if they are the whole route, which makes the alert a duplicate.
	everywhere bool
}

func (r repeat) reason() string {
	return fmt.Sprintf("The same article was kept for you from %s: “%s”",
		text.Shorten(r.first.SourceTitle, 60), text.Shorten(r.first.Title, 100))
}

// exception explains why an alert that is delivered skips some destinations.
func (r repeat) exception(user domain.User) string {
	var names []string
	for _, id := range r.destinations {
		destination, _ := user.Destination(id)
		names = append(names, destination.Name)
	}
	return fmt.Sprintf("Not sent to %s, where another feed's copy goes.", text.Shorten(strings.Join(names, ", "), 60))
}

// findRepeats fills in r.repeats, and hands alerts that must wait for another copy over to a later run.
func (r *run) findRepeats(ctx context.Context) error {
	if r.batch.Backlog || r.batch.Source == domain.NoticeSource {
		return nil
	}
	copies, err := r.findCopies(ctx)
	if err != nil {
		return err
	}
	decisions, err := r.decisionsOn(ctx, copies)
	if err != nil {
		return err
	}

	served, err := r.servedBy(ctx, decisions)
	if err != nil {
		return err
	}

	r.repeats = map[store.DecisionRef]repeat{}
	var waiting []string
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			if len(copies[alert.ID]) == 0 || !r.maySuppress(alert, s) {
				continue
			}
			found := repeatOf(s, copies[alert.ID], decisions, served[s.user.ID])
			r.repeats[refOf(alert, s)] = found
			if !found.everywhere && r.mustWait(s, copies[alert.ID], decisions) {
				waiting = append(waiting, alert.ID)
			}
		}
	}
	return r.postpone(ctx, slices.Compact(waiting))
}

// maySuppress reports whether the subscriber could be spared an alert as a duplicate.
func (r *run) maySuppress(alert domain.Alert, s subscriber) bool {
	_, ruled := r.ruled[refOf(alert, s)]
	return !ruled && s.sub.Mode != domain.Unfiltered
}

// decisionsOn reads the subscribers' decisions on the copies.
func (r *run) decisionsOn(
	ctx context.Context, copies map[string][]otherCopy,
) (map[store.DecisionRef]domain.Decision, error) {
	var refs []store.DecisionRef
	for _, ofOneAlert := range copies {
		for _, other := range ofOneAlert {
			for _, s := range r.subscribers {
				refs = append(refs, refOf(other.alert, s))
			}
		}
	}
	decisions, err := r.step.Store.DecisionsOf(ctx, r.team.ID, refs)
	if err != nil {
		return nil, fmt.Errorf("reading the decisions on other copies: %w", err)
	}
	return decisions, nil
}

// servedBy returns, by user and alert, the destinations that the kept copies reach in time.
func (r *run) servedBy(
	ctx context.Context, decisions map[store.DecisionRef]domain.Decision,
) (map[string]map[string][]string, error) {
	kept := map[string][]domain.Decision{}
	for _, d := range decisions {
		if d.Verdict == domain.Deliver {
			kept[d.User] = append(kept[d.User], d)
		}
	}
	served := map[string]map[string][]string{}
	for _, s := range r.subscribers {
		ofUser, err := r.step.Outbox.ServedBy(ctx, s.user, kept[s.user.ID], s.sub.Timing)
		if err != nil {
			return nil, fmt.Errorf("reading what became of user %s's copies: %w", s.user.ID, err)
		}
		served[s.user.ID] = ofUser
	}
	return served, nil
}

// repeatOf works out which of the subscriber's destinations the copies take care of.
func repeatOf(
	s subscriber, copies []otherCopy, decisions map[store.DecisionRef]domain.Decision, served map[string][]string,
) repeat {
	route := s.user.Route(s.sub.Destinations)
	var found repeat
	for _, other := range copies {
		kept := decisions[refOf(other.alert, s)]
		if kept.Verdict != domain.Deliver {
			continue
		}
		for _, id := range served[kept.Alert] {
			if slices.Contains(route, id) && !slices.Contains(found.destinations, id) {
				found.destinations = append(found.destinations, id)
			}
		}
		if len(found.destinations) == len(route) {
			found.first = domain.NewItem(other.alert, kept).Alert
			found.everywhere = true
			break
		}
	}
	return found
}

// mustWait reports whether an earlier copy is likely to be decided for the subscriber in a moment.
func (r *run) mustWait(s subscriber, copies []otherCopy, decisions map[store.DecisionRef]domain.Decision) bool {
	if r.batch.Waited || r.batch.SecondLook {
		return false
	}
	return slices.ContainsFunc(copies, func(other otherCopy) bool {
		_, decided := decisions[refOf(other.alert, s)]
		age := r.step.Now().Sub(domain.Arrival(other.alert.ID))
		return !decided && other.indexedFirst && age < raceWindow
	})
}

// postpone takes alerts out of this run, and has them decided after raceWait.
func (r *run) postpone(ctx context.Context, alerts []string) error {
	if len(alerts) == 0 {
		return nil
	}
	later := r.batch
	later.Alerts = alerts
	later.Waited = true
	r.alerts = slices.DeleteFunc(r.alerts, func(alert domain.Alert) bool { return slices.Contains(alerts, alert.ID) })
	return r.step.Jobs.SubmitAfter(ctx, raceWait, domain.Job{Batch: &later})
}
