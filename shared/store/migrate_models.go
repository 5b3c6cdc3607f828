package store

import (
	"context"

	"feedme/shared/domain"
)

// Format 1 had no similarity model. Its ratings keep their alerts, so the train step can fit one from them.
var migrateModels = migration{name: "models", to: 2, user: askForRefit}

func askForRefit(ctx context.Context, s *Store, user domain.User, _ string) (string, error) {
	fits, err := lookup[domain.Fits](ctx, s, fitsKey(user.Team))
	if err != nil || fits.Value.Users[user.ID].Version != 0 {
		return "", err
	}
	ratings, err := s.LatestRatings(ctx, user.Team, user.ID, 1)
	if err != nil || len(ratings)+len(user.Settings.Interests.Words) == 0 {
		return "", err
	}
	refit := domain.Refit{Team: user.Team, User: user.ID}
	return "", s.FileJobs(ctx, domain.Job{ID: JobID(s.now()), Refit: &refit})
}
