package learning

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/store"
)

// checkInSample returns what the check-ins at all of a user's destinations show of their held alerts.
func (s *Service) checkInSample(ctx context.Context, user domain.User) (checkin.Sample, error) {
	all, err := s.Store.CheckInsOf(ctx, user, store.Span{})
	if err != nil {
		return checkin.Sample{}, err
	}
	ratings, err := s.Store.RatingsByID(ctx, user, checkin.Alerts(all))
	if err != nil {
		return checkin.Sample{}, fmt.Errorf("reading the answers to %d check-ins: %w", len(all), err)
	}
	return checkin.SampleOf(all, ratings), nil
}
