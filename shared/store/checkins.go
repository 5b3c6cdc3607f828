package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// checkInsFor is how long a check-in is remembered, and so how long its answers measure the misses.
const checkInsFor = 60 * 24 * time.Hour

func checkIns(ref domain.OutboxRef) string { return partition(ref.Team, "checkins", ref.Destination) }

// SaveCheckIn records a check-in that was sent. It is safe to repeat.
func (s *Store) SaveCheckIn(ctx context.Context, ref domain.OutboxRef, checkIn domain.CheckIn) error {
	write := put(in(checkIns(ref), slices.Max(checkIn.Shown())), checkIn)
	return s.write(ctx, expiring(write, checkIn.Sent.Add(checkInsFor)))
}

// CheckIns returns a span of a destination's check-ins, which sort by the latest alerts that they showed.
func (s *Store) CheckIns(ctx context.Context, ref domain.OutboxRef, span Span) ([]domain.CheckIn, error) {
	return list[domain.CheckIn](ctx, s, span.of(checkIns(ref), table.Eventual))
}

// CheckInsOf returns a span of the check-ins of each of a user's calm destinations.
func (s *Store) CheckInsOf(ctx context.Context, user domain.User, span Span) ([]domain.CheckIn, error) {
	var all []domain.CheckIn
	for _, to := range user.Destinations {
		if !to.Calm {
			continue
		}
		found, err := s.CheckIns(ctx, domain.OutboxRef{Team: user.Team, User: user.ID, Destination: to.ID}, span)
		if err != nil {
			return nil, fmt.Errorf("reading the check-ins of destination %s: %w", to.ID, err)
		}
		all = append(all, found...)
	}
	return all, nil
}
