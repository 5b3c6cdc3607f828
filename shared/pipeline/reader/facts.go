package reader

import (
	"context"
	"fmt"

	"feedme/shared/domain"
)

// loadFacts returns what FeedMe knows of the entries that have a record.
func (r *run) loadFacts(ctx context.Context, records []record) (map[domain.EntryID]facts, error) {
	var alerts []string
	for _, rec := range records {
		if rec.Exists() {
			alerts = append(alerts, rec.Value.Alert)
		}
	}
	decisions, err := r.step.Store.DecisionsByID(ctx, r.user(), alerts)
	if err != nil {
		return nil, fmt.Errorf("reading the decisions on a reader's entries: %w", err)
	}
	ratings, err := r.step.Store.RatingsByID(ctx, r.user(), alerts)
	if err != nil {
		return nil, fmt.Errorf("reading the ratings of a reader's entries: %w", err)
	}

	var sources, repeated []string
	for _, d := range decisions {
		sources = append(sources, d.Source)
		if first := r.repeats(d); first != "" {
			repeated = append(repeated, first)
		}
	}
	subs, err := r.step.Store.SubscriptionsTo(ctx, r.user(), sources)
	if err != nil {
		return nil, err
	}
	firsts, err := r.step.Store.Alerts(ctx, r.reader.Value.Team, repeated)
	if err != nil {
		return nil, fmt.Errorf("reading the alerts that a reader's entries repeat: %w", err)
	}

	known := map[domain.EntryID]facts{}
	for _, rec := range records {
		if !rec.Exists() {
			continue
		}
		d, decided := decisions[rec.Value.Alert]
		// A repeat of something that came another way is the only copy that the reader has.
		repeatsEntry := firsts[r.repeats(d)].ReaderEntry != 0
		known[rec.Value.ID] = facts{
			record:   rec.Value,
			decided:  decided,
			unwanted: d.Verdict == domain.Hold || repeatsEntry,
			recalled: d.Verdict == domain.Deliver && (d.Story == "" || d.Reason.By == domain.BySecondLook),
			rating:   ratings[rec.Value.Alert],
			shadow:   subs[d.Source].Mode == domain.Shadow,
		}
	}
	return known, nil
}

// repeats returns the alert that makes a decided one needless, if there is one.
func (r *run) repeats(d domain.Decision) string {
	switch {
	case d.Verdict == domain.Duplicate:
		return d.First
	case r.reader.Value.MarkTellings && d.Reason.By != domain.ByRule: // what a rule delivers is always wanted
		return d.Story
	default:
		return ""
	}
}
