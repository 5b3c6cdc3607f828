package classify

import (
	"context"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/store"
)

// Two feeds often bring one story in the same instant. If the earlier copy has been there for less than
// raceWindow and is not decided yet, the later one waits once, for raceWait.
const (
	raceWindow = time.Minute
	raceWait   = 2 * time.Second
)

// findDuplicates fills in r.firsts, and hands alerts that must wait over to a later run.
func (r *round) findDuplicates(ctx context.Context) error {
	if r.batch.Backlog || r.batch.Source == domain.NoticeSource {
		return nil
	}
	others, err := r.otherTellings(ctx)
	if err != nil || len(others) == 0 {
		return err
	}
	var refs []store.DecisionRef
	for _, tellings := range others {
		for _, t := range tellings {
			for _, s := range r.subscribers {
				refs = append(refs, store.DecisionRef{User: s.ID, Alert: t.Alert})
			}
		}
	}
	decisions, err := r.Store.DecisionsOf(ctx, r.team.ID, refs)
	if err != nil {
		return err
	}

	firstOf := map[store.DecisionRef]domain.Decision{}
	var firstIDs, waiting []string
	for _, alert := range r.alerts {
		for _, s := range r.subscribers {
			for _, t := range others[alert.ID] {
				d, decided := decisions[store.DecisionRef{User: s.ID, Alert: t.Alert}]
				if d.Verdict == domain.Deliver {
					firstOf[store.DecisionRef{User: s.ID, Alert: alert.ID}], firstIDs = d, append(firstIDs, t.Alert)
					break
				}
				if !decided && t.earlier && r.Now().Sub(domain.Arrival(t.Alert)) < raceWindow && !r.batch.Waited && !r.batch.SecondLook {
					waiting = append(waiting, alert.ID)
				}
			}
		}
	}
	alerts, err := r.Store.Alerts(ctx, r.team.ID, firstIDs)
	if err != nil {
		return err
	}
	r.firsts = map[store.DecisionRef]domain.Alert{}
	for ref, d := range firstOf {
		if alert, ok := alerts[d.Alert]; ok {
			r.firsts[ref] = domain.NewItem(alert, d).Alert // under the user's own name for its source
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	later := r.batch
	later.Alerts, later.Waited = slices.Compact(waiting), true
	r.alerts = slices.DeleteFunc(r.alerts, func(a domain.Alert) bool { return slices.Contains(later.Alerts, a.ID) })
	return r.Jobs.SubmitAfter(ctx, raceWait, domain.Job{Batch: &later})
}

// telling is another source's alert of the same story.
type telling struct {
	store.Telling
	// earlier is set if it was entered before the alert in hand, which settles who waits for whom.
	earlier bool
}

// otherTellings enters the batch's alerts in the index of stories, and returns for each of them the
// tellings from other sources.
func (r *round) otherTellings(ctx context.Context) (map[string][]telling, error) {
	alertsByKey := map[string][]string{}
	for _, alert := range r.alerts {
		if !alert.Operational {
			for _, key := range story.Keys(alert) {
				alertsByKey[key] = append(alertsByKey[key], alert.ID)
			}
		}
	}
	told, err := r.Store.TellStories(ctx, r.team.ID, r.batch.Source, alertsByKey)
	others := map[string][]telling{}
	for key, alerts := range alertsByKey {
		for _, alert := range alerts {
			earlier := true
			for _, t := range told[key] {
				earlier = earlier && t.Alert != alert
				if t.Source != r.batch.Source {
					others[alert] = append(others[alert], telling{t, earlier})
				}
			}
		}
	}
	for _, tellings := range others {
		slices.SortFunc(tellings, func(a, b telling) int { return strings.Compare(a.Alert, b.Alert) })
	}
	return others, err
}
