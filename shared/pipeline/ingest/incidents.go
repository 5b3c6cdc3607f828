package ingest

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/source/statuspage"
)

// followIncidents gives a state and a fingerprint to the entries that are a status page's incidents. Such a feed edits
// an incident's one entry in place, so an edit that ends or reopens the incident makes the entry new again.
func (s *Step) followIncidents(ctx context.Context, source domain.Source, entries []feed.Seen) error {
	var edited []string
	for _, e := range entries {
		if !e.Edited {
			continue
		}
		if _, isIncident := statuspage.OfEntry(e.Alert); isIncident {
			edited = append(edited, e.Mark.Alert)
		}
	}
	previous, err := s.Store.Alerts(ctx, source.Team, edited)
	if err != nil {
		return fmt.Errorf("reading the earlier states of feed %s's incidents: %w", source.ID, err)
	}

	for i := range entries {
		e := &entries[i]
		status, isIncident := statuspage.OfEntry(e.Alert)
		if !isIncident {
			continue
		}
		// If the previous alert has expired, the incident counts as having been open, so that its end is not missed.
		before, _ := statuspage.OfEntry(previous[e.Mark.Alert])
		endedOrReopened := e.Edited && status.HasEnded() != before.HasEnded()
		if endedOrReopened {
			e.New = true
			e.Follows = e.Mark.Alert
		}
		status.Annotate(&e.Alert)
		switch {
		case status.HasEnded():
			e.Title = status.Label() + ": " + e.Title
		case endedOrReopened:
			e.Title = "Reopened: " + e.Title
		}
	}
	return nil
}
