package classify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/store"
)

// closestMatches is for how many of an alert's matches each subscriber's decision is read.
const closestMatches = 8

// joined is the story that an alert joins for one subscriber, if their filter keeps it.
type joined struct {
	first string
	// earlier has their decisions on the story's first telling, and on the others that are most like this alert.
	earlier []domain.Decision
	// told has the calm destinations that one of those has reached, or will reach as soon as this alert could.
	told []string
}

// tellings is what has been read about the matches of a batch's alerts.
type tellings struct {
	alerts    map[string]domain.Alert
	decisions map[store.DecisionRef]domain.Decision
}

// joinStories works out the story of each alert that has matches, for each subscriber.
func (r *run) joinStories(ctx context.Context, matches map[string][]story.Match) error {
	known, err := r.readTellings(ctx, matches)
	if err != nil {
		return err
	}
	r.stories = map[store.DecisionRef]joined{}
	var waiting []string
	for _, alert := range r.alerts {
		var possible, apart []story.Match
		for _, match := range matches[alert.ID] {
			other, read := known.alerts[match.Alert]
			switch {
			case !read:
			case story.Apart(other, alert):
				apart = append(apart, match)
			default:
				possible = append(possible, match)
			}
		}
		if len(possible) == 0 {
			continue
		}
		if r.awaitsTelling(alert, possible, known.decisions) {
			waiting = append(waiting, alert.ID)
			continue
		}
		for _, s := range r.subscribers {
			if found := known.join(alert, s, possible, apart); found.first != "" && r.mayFold(alert, s) {
				r.stories[refOf(alert, s)] = found
			}
		}
	}
	if err := r.findTold(ctx); err != nil {
		return err
	}
	return r.postpone(ctx, waiting)
}

// join returns the story that an alert joins for a subscriber, or the zero joined.
func (t tellings) join(alert domain.Alert, s subscriber, possible, apart []story.Match) joined {
	decided := func(id string) domain.Decision { return t.decisions[store.DecisionRef{User: s.user.ID, Alert: id}] }
	found := joined{first: story.Join(possible, decided)}
	if found.first == "" {
		return joined{}
	}
	// A first telling that names no advisory must not bring two together.
	for _, match := range apart {
		if decided(match.Alert).Story == found.first && story.NameDifferentThings(t.alerts[match.Alert], alert) {
			return joined{}
		}
	}
	for _, match := range possible {
		if d := decided(match.Alert); d.FirstTelling() == found.first {
			found.earlier = append(found.earlier, d)
		}
	}
	return found
}

// readTellings reads each alert's closest matches, and then the first tellings of the stories that those are in.
func (r *run) readTellings(ctx context.Context, matches map[string][]story.Match) (tellings, error) {
	known := tellings{alerts: map[string]domain.Alert{}, decisions: map[store.DecisionRef]domain.Decision{}}
	var closest []store.DecisionRef
	for id, ofOneAlert := range matches {
		users := r.foldingUsers(r.alert(id))
		for _, match := range ofOneAlert[:min(closestMatches, len(ofOneAlert))] {
			for _, user := range users {
				closest = append(closest, store.DecisionRef{User: user, Alert: match.Alert})
			}
		}
	}
	if err := r.readInto(ctx, known, closest); err != nil {
		return known, err
	}
	var firsts []store.DecisionRef
	for _, d := range known.decisions {
		first := store.DecisionRef{User: d.User, Alert: d.Story}
		if _, read := known.decisions[first]; d.Story != "" && !read {
			firsts = append(firsts, first)
		}
	}
	return known, r.readInto(ctx, known, firsts)
}

// readInto adds some decisions, and their alerts, to what is known.
func (r *run) readInto(ctx context.Context, known tellings, refs []store.DecisionRef) error {
	ids := map[string]bool{}
	for _, ref := range refs {
		ids[ref.Alert] = true
	}
	alerts, err := r.step.Store.Alerts(ctx, r.team.ID, slices.Sorted(maps.Keys(ids)))
	if err != nil {
		return fmt.Errorf("reading other tellings: %w", err)
	}
	decisions, err := r.step.Store.DecisionsOf(ctx, r.team.ID, refs)
	if err != nil {
		return fmt.Errorf("reading the decisions on other tellings: %w", err)
	}
	maps.Copy(known.alerts, alerts)
	maps.Copy(known.decisions, decisions)
	return nil
}

// findTold notes, for each story that was joined, which of the subscriber's calm destinations know of it.
func (r *run) findTold(ctx context.Context) error {
	for _, s := range r.subscribers {
		if s.sub.Timing != domain.Instant { // it waits for a digest in any case
			continue
		}
		var earlier []domain.Decision
		for _, alert := range r.alerts {
			earlier = append(earlier, r.stories[refOf(alert, s)].earlier...)
		}
		if len(earlier) == 0 {
			continue
		}
		calm := s.user
		calm.Destinations = slices.DeleteFunc(slices.Clone(calm.Destinations), func(to domain.Destination) bool { return !to.Calm })
		served, err := r.step.Outbox.ServedBy(ctx, calm, earlier, domain.Instant)
		if err != nil {
			return fmt.Errorf("reading what became of user %s's earlier tellings: %w", s.user.ID, err)
		}
		for _, alert := range r.alerts {
			found := r.stories[refOf(alert, s)]
			for _, d := range found.earlier {
				found.told = append(found.told, served[d.Alert]...)
				r.stories[refOf(alert, s)] = found
			}
		}
	}
	return nil
}

// fold puts a decision that keeps its alert, and has its route, in its story.
func (r *run) fold(d domain.Decision) domain.Decision {
	found := r.stories[store.DecisionRef{User: d.User, Alert: d.Alert}]
	if d.Verdict != domain.Deliver || found.first == "" {
		return d
	}
	d.Story = found.first
	for _, id := range d.Destinations {
		if slices.Contains(found.told, id) {
			d.Folded = append(d.Folded, id)
		}
	}
	return d
}
