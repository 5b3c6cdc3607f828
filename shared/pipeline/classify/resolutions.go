package classify

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// A rule may match a pushed alarm while it fires and not once it is resolved, as one on a measured value does. So a
// resolution also goes wherever the states that it ends went, or a pager's incident would stay open for ever.

// addResolvedPrecedents gives each pushed resolution a precedent that stands for all the states which it ends. If one
// of those is not decided yet, it hands the resolution over to a later run.
func (r *run) addResolvedPrecedents(ctx context.Context) error {
	if r.batch.Backlog {
		return nil
	}
	var refs []store.DecisionRef
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			refs = append(refs, r.statesToFollow(alert, s)...)
		}
	}
	if len(refs) == 0 {
		return nil
	}
	earlier, err := r.step.Store.DecisionsOf(ctx, r.team.ID, refs)
	if err != nil {
		return fmt.Errorf("reading the decisions on the states that are resolved: %w", err)
	}

	var waiting []string
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			for _, ref := range r.statesToFollow(alert, s) {
				state, decided := earlier[ref]
				switch {
				case state.Verdict == domain.Deliver:
					r.precedents[refOf(alert, s)] = withRouteOf(r.precedents[refOf(alert, s)], state)
				case !decided && !r.batch.Waited && !r.batch.SecondLook:
					waiting = append(waiting, alert.ID)
				}
			}
		}
	}
	return r.postpone(ctx, slices.Compact(waiting))
}

// statesToFollow names the subscriber's decisions on the states that an alert resolves. It names none if the alert
// goes to all their destinations in any case.
func (r *run) statesToFollow(alert domain.Alert, s subscriber) []store.DecisionRef {
	if len(alert.Resolves) == 0 {
		return nil
	}
	route := s.user.Route(r.ruled[refOf(alert, s)].Rule.Destinations, s.sub.Destinations)
	if skipsFilter(alert, s) && !r.isMuted(s) && len(route) == len(s.user.Destinations) {
		return nil
	}
	refs := make([]store.DecisionRef, len(alert.Resolves))
	for i, state := range alert.Resolves {
		refs[i] = store.DecisionRef{User: s.user.ID, Alert: state}
	}
	return refs
}

// withRouteOf adds to a precedent the destinations of a state that was kept. If any state was urgent, so is the result.
func withRouteOf(precedent, state domain.Decision) domain.Decision {
	precedent.Verdict = domain.Deliver
	precedent.Destinations = slices.Concat(precedent.Destinations, state.Destinations)
	if precedent.Timing != domain.Urgent {
		precedent.Timing = state.Timing
	}
	return precedent
}
