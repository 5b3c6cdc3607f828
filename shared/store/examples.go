package store

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func examples(team, user string) string { return partition(team, "examples", user) }

// Examples returns all of a user's examples, newest first.
func (s *Store) Examples(ctx context.Context, user domain.User) ([]domain.Example, error) {
	all, err := s.SomeExamples(ctx, user, Span{})
	slices.SortFunc(all, domain.NewestFirst)
	return all, err
}

// SomeExamples returns a span of a user's examples, by id.
func (s *Store) SomeExamples(ctx context.Context, user domain.User, span Span) ([]domain.Example, error) {
	some, err := list[domain.Example](ctx, s, span.of(examples(user.Team, user.ID), table.Strong))
	if err != nil {
		return nil, fmt.Errorf("read the examples of user %s: %w", user.ID, err)
	}
	return some, nil
}

// SaveExamples stores examples. After an error some may have been stored, and it is safe to repeat.
func (s *Store) SaveExamples(ctx context.Context, user domain.User, added []domain.Example) error {
	writes := make([]table.Write, len(added))
	for i, example := range added {
		writes[i] = put(in(examples(user.Team, user.ID), example.ID), example)
	}
	if err := s.write(ctx, writes...); err != nil {
		return fmt.Errorf("save the examples of user %s: %w", user.ID, err)
	}
	return nil
}

// DeleteExample removes one example, and returns it.
func (s *Store) DeleteExample(ctx context.Context, user domain.User, id string) (domain.Example, error) {
	key := in(examples(user.Team, user.ID), id)
	example, err := get[domain.Example](ctx, s, key, "example")
	if err != nil {
		return domain.Example{}, err
	}
	if err := s.write(ctx, remove(key)); err != nil {
		return domain.Example{}, fmt.Errorf("delete example %s of user %s: %w", id, user.ID, err)
	}
	return example.Value, nil
}

// EraseExamples erases part of a user's examples, and reports whether none is left.
func (s *Store) EraseExamples(ctx context.Context, team, user string) (bool, error) {
	return s.purge(ctx, examples(team, user))
}

// ExamplesByID returns those of a user's examples that still exist, in the order of the ids.
func (s *Store) ExamplesByID(ctx context.Context, user domain.User, ids []string) ([]domain.Example, error) {
	key := func(id string) table.Key { return in(examples(user.Team, user.ID), id) }
	byID, err := getMap[string, domain.Example](ctx, s, table.Eventual, ids, key)
	if err != nil {
		return nil, fmt.Errorf("reading %d examples of user %s: %w", len(ids), user.ID, err)
	}
	var found []domain.Example
	for _, id := range ids {
		if example, ok := byID[id]; ok {
			found = append(found, example)
		}
	}
	return found, nil
}
