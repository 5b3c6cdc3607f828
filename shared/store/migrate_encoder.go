package store

import (
	"context"
	"time"

	"feedme/shared/domain"
)

// Format 2 had another sentence model. Fitting a user's model again encodes their ratings and examples anew.
var migrateEncoder = migration{name: "sentence vectors", to: 3, user: askForNewVectors}

func askForNewVectors(ctx context.Context, s *Store, user domain.User, _ string) (string, error) {
	fits, err := lookup[domain.Fits](ctx, s, fitsKey(user.Team))
	if err != nil || !fits.Value.Users[user.ID].OfAnotherEncoder() {
		return "", err
	}
	return "", s.FileRelearning(ctx, user)
}

// FileRelearning files the job that fits a user's model again after a change of encoder.
func (s *Store) FileRelearning(ctx context.Context, user domain.User) error {
	days, err := s.Days(ctx, user, s.now().AddDate(0, 0, -7))
	if err != nil {
		return err
	}
	var alerts int64
	for _, counts := range days {
		alerts += counts[string(domain.Deliver)] + counts[string(domain.Hold)]
	}
	// A user is sent everything until their job is done, so the busiest should go first. Overdue jobs are sent
	// oldest first, so each of the week's alerts backdates the job by a second.
	due := s.now().Add(-time.Duration(alerts) * time.Second)
	refit := domain.Refit{Team: user.Team, User: user.ID, Full: true}
	return s.FileJobs(ctx, domain.Job{ID: JobID(due), Refit: &refit})
}
