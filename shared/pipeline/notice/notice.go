// Package notice turns a message from FeedMe itself, such as that a feed is failing, into an alert.
// It then takes the same path to its readers as any other.
package notice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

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

// SaveAbout stores a notice about a source for some of its followers, and returns the jobs that deliver it.
// Each of them gets it where the source's alerts go. Compose writes it, given that user's own name for the source.
func SaveAbout(
	ctx context.Context, records *store.Store, source domain.Source, users []string,
	compose func(name string) domain.Alert,
) ([]domain.Job, error) {
	if len(users) == 0 {
		return nil, nil
	}
	followers, err := records.Followers(ctx, source.Team, source.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of source %s: %w", source.ID, err)
	}
	usersByName := map[string][]string{}
	for _, sub := range followers {
		if slices.Contains(users, sub.User) {
			name := cmp.Or(sub.Title, source.Title)
			usersByName[name] = append(usersByName[name], sub.User)
		}
	}

	var jobs []domain.Job
	for _, name := range slices.Sorted(maps.Keys(usersByName)) {
		alert := compose(name)
		alert.Private = source.Owner != ""
		batch, err := Save(ctx, records, source.Team, usersByName[name], alert)
		if err != nil {
			return nil, err
		}
		batch.About = source.ID
		jobs = append(jobs, domain.Job{Batch: &batch})
	}
	return jobs, nil
}
