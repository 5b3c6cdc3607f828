package store

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// A team's shared tastes are one partition, sorted by user, so that a fit reads them all in one call.
func sharedTastes(team string) string { return partition(team, "tastes") }

func sharedTasteKey(team, user string) table.Key { return in(sharedTastes(team), user) }

// SharedTastes returns what the members of a team teach each other. It leaves out any of another encoder.
func (s *Store) SharedTastes(ctx context.Context, team string) ([]domain.SharedTaste, error) {
	tastes, err := list[domain.SharedTaste](ctx, s, Span{}.of(sharedTastes(team), table.Eventual))
	if err != nil {
		return nil, fmt.Errorf("reading the shared tastes of team %s: %w", team, err)
	}
	return slices.DeleteFunc(tastes, func(t domain.SharedTaste) bool { return t.Encoder != domain.Encoder }), nil
}

// SaveSharedTaste replaces what a user teaches their teammates. Nil removes it.
func (s *Store) SaveSharedTaste(ctx context.Context, team, user string, taste *domain.SharedTaste) error {
	write := remove(sharedTasteKey(team, user))
	if taste != nil {
		stored := *taste
		stored.Encoder = domain.Encoder
		write = put(sharedTasteKey(team, user), stored)
	}
	if err := s.write(ctx, write); err != nil {
		return fmt.Errorf("saving the shared taste of user %s: %w", user, err)
	}
	return nil
}
