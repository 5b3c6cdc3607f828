package classify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
)

// otherCopy is another source's alert of the same article as one of the batch's.
type otherCopy struct {
	alert domain.Alert
	// indexedFirst is set if it entered the index of copies before the batch's alert. That settles which of
	// two copies that arrive together waits for the other.
	indexedFirst bool
}

// findCopies enters the batch's alerts in the index of copies, and returns their copies by alert, oldest first.
func (r *run) findCopies(ctx context.Context) (map[string][]otherCopy, error) {
	candidates, err := r.indexCopies(ctx)
	if err != nil {
		return nil, fmt.Errorf("indexing copies: %w", err)
	}
	var ids []string
	for _, ofOneAlert := range candidates {
		for id := range ofOneAlert {
			ids = append(ids, id)
		}
	}
	others, err := r.step.Store.Alerts(ctx, r.team.ID, ids)
	if err != nil {
		return nil, fmt.Errorf("reading other sources' alerts: %w", err)
	}

	copies := map[string][]otherCopy{}
	for _, alert := range r.alerts {
		for id, indexedFirst := range candidates[alert.ID] {
			if other, kept := others[id]; kept && duplicate.Same(alert, other) {
				copies[alert.ID] = append(copies[alert.ID], otherCopy{alert: other, indexedFirst: indexedFirst})
			}
		}
		slices.SortFunc(copies[alert.ID], func(a, b otherCopy) int { return strings.Compare(a.alert.ID, b.alert.ID) })
	}
	return copies, nil
}

// indexCopies returns, for each of the batch's alerts, the ids of other sources' alerts that share a key with
// it, and whether each was indexed first.
func (r *run) indexCopies(ctx context.Context) (map[string]map[string]bool, error) {
	alertsByKey := map[string][]string{}
	for _, alert := range r.alerts {
		for _, key := range duplicate.Keys(alert) {
			alertsByKey[key] = append(alertsByKey[key], alert.ID)
		}
	}
	entries, err := r.step.Store.IndexCopies(ctx, r.team.ID, r.batch.Source, alertsByKey, r.isFirstSight())
	if err != nil {
		return nil, err
	}
	candidates := map[string]map[string]bool{}
	for key, alerts := range alertsByKey {
		for _, alert := range alerts {
			beforeOurs := true
			for _, entry := range entries[key] {
				if entry.Alert == alert {
					beforeOurs = false
				}
				if entry.Source == r.batch.Source {
					continue
				}
				if candidates[alert] == nil {
					candidates[alert] = map[string]bool{}
				}
				candidates[alert][entry.Alert] = candidates[alert][entry.Alert] || beforeOurs
			}
		}
	}
	return candidates, nil
}
