// Package notice turns a message from FeedMe itself, such as that a feed is failing, into an alert.
// It then takes the same path to its readers as any other.
package notice

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// Save stores a notice, and returns the batch that delivers it to some of a team's users.
// The caller submits that batch as a job.
func Save(
	ctx context.Context, records *store.Store, teamID string, users []string, alert domain.Alert,
) (domain.Batch, error) {
	team, err := records.Team(ctx, teamID)
	if err != nil {
		return domain.Batch{}, fmt.Errorf("reading team %s: %w", teamID, err)
	}
	alert.Source = domain.NoticeSource
	alert.SourceTitle = "FeedMe"
	if err := records.SaveAlerts(ctx, team, []domain.Alert{alert}); err != nil {
		return domain.Batch{}, fmt.Errorf("saving a notice: %w", err)
	}
	return domain.Batch{Team: teamID, Source: domain.NoticeSource, Alerts: []string{alert.ID}, Users: users}, nil
}
