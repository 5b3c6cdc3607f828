package classify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/story"
	"feedme/shared/store"
)

// mayFold reports whether an alert could join a story of the subscriber's, if their filter keeps it.
func (r *run) mayFold(alert domain.Alert, s subscriber) bool {
	wantsAll := s.user.Settings.EveryTelling || s.sub.EveryTelling
	return !wantsAll && !r.isSettled(alert, s) && story.IsNews(alert)
}

// findStories fills in r.stories, and hands alerts that must wait for an earlier telling over to a later run.
func (r *run) findStories(ctx context.Context, m *model) error {
	folds := func(s subscriber) bool { return !s.user.Settings.EveryTelling }
	if r.batch.Backlog || !slices.ContainsFunc(r.subscribers, folds) {
		return nil
	}
	if err := r.loadStoryVectors(ctx, m); err != nil {
		return err
	}
	matches, err := r.findMatches(ctx, m)
	if err != nil || len(matches) == 0 {
		return err
	}
	return r.joinStories(ctx, matches)
}

// loadStoryVectors encodes the alerts that may be folded, if no subscriber's model has needed that.
func (r *run) loadStoryVectors(ctx context.Context, m *model) error {
	if m.lacksVectors || !r.step.Vectors.Ready() {
		return nil
	}
	items := map[string]*filter.Item{}
	var toScore []scoring
	for _, q := range r.toScore() {
		if m.encoded[q.alert.ID] != nil || !r.mayFold(*q.alert, *q.subscriber) {
			continue
		}
		if items[q.alert.ID] == nil {
			items[q.alert.ID] = filter.Parse(*q.alert)
		}
		toScore = append(toScore, q)
	}
	return m.encode(ctx, toScore, items)
}

// findMatches enters the batch's alerts in the team's index, and returns the matches of those that may be folded.
func (r *run) findMatches(ctx context.Context, m *model) (map[string][]story.Match, error) {
	sketches := r.sketches(m)
	if len(sketches) == 0 {
		return nil, nil
	}
	known := r.step.Sketches.of(r.team.ID)
	err := known.enter(ctx, r.step.Store, r.step.Now(), sketches)
	if store.Conflicted(err) { // an alert too many is better than a late one
		r.step.Log.Warn("some alerts are decided without looking for their stories", "team", r.team.ID, "error", err)
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("entering %d sketches: %w", len(sketches), err)
	}

	matches := map[string][]story.Match{}
	for _, sketch := range sketches {
		users := r.foldingUsers(r.alert(sketch.Alert))
		if len(users) == 0 {
			continue
		}
		found := known.matches(sketch, users, r.batch.SecondLook)
		if len(found) > 0 && found[0].Close {
			matches[sketch.Alert] = found
		}
	}
	return matches, nil
}

// sketches sketches the batch's news. What a rule decides is never folded, and never waits to be encoded. It can
// still begin a story, by its words. What is about to be set aside is left to the job that will have its meaning.
func (r *run) sketches(m *model) []domain.Sketch {
	var sketches []domain.Sketch
	for _, alert := range r.alerts {
		isUnsettled := func(s subscriber) bool { return !r.isSettled(alert, s) }
		if !story.IsNews(alert) || m.lacksVectors && slices.ContainsFunc(r.subscribers, isUnsettled) {
			continue
		}
		sketch := story.NewSketch(alert, m.vectorOf(alert.ID))
		sketch.Entered = r.step.Now().Unix()
		if alert.Private {
			sketch.Owner = r.subscribers[0].user.ID // a private feed has one subscriber
		}
		sketches = append(sketches, sketch)
	}
	return sketches
}

func (r *run) alert(id string) domain.Alert {
	return r.alerts[slices.IndexFunc(r.alerts, func(alert domain.Alert) bool { return alert.ID == id })]
}

// foldingUsers returns the subscribers for whom an alert may be folded.
func (r *run) foldingUsers(alert domain.Alert) (users []string) {
	for _, s := range r.subscribers {
		if r.mayFold(alert, s) {
			users = append(users, s.user.ID)
		}
	}
	return users
}

// decidedWithin is how long after its sketch was entered an alert is taken to be still on its way to a decision.
// After that, a user who has none does not follow its source.
const decidedWithin = 5 * time.Second

// awaitsTelling reports whether an earlier telling is likely to be decided for one of the users in a moment.
func (r *run) awaitsTelling(
	alert domain.Alert, matches []story.Match, decisions map[store.DecisionRef]domain.Decision,
) bool {
	if r.batch.SecondLook || r.isUrgentForAny(alert) {
		return false
	}
	for _, match := range matches {
		if !match.Close || r.step.Now().Sub(match.Entered).Abs() >= decidedWithin {
			continue
		}
		for _, user := range r.foldingUsers(alert) {
			_, decided := decisions[store.DecisionRef{User: user, Alert: match.Alert}]
			if !decided && (match.Owner == "" || match.Owner == user) {
				return true
			}
		}
	}
	return false
}

func (r *run) isUrgentForAny(alert domain.Alert) bool {
	return slices.ContainsFunc(r.subscribers, func(s subscriber) bool {
		ruled := r.ruled[refOf(alert, s)]
		return ruled.Matched && ruled.Rule.Action == domain.Deliver
	})
}
