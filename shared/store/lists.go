package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func listKey(user domain.User, name string) table.Key {
	return in(partition(user.Team, "lists", user.ID), name)
}

// List returns one of a user's lists of words.
func (s *Store) List(ctx context.Context, user domain.User, name string) (domain.WordList, error) {
	record, err := lookup[domain.WordList](ctx, s, listKey(user, name))
	if err == nil && !record.Exists() {
		return domain.WordList{}, domain.ErrNotFound.Errorf("you have no list named %q", name)
	}
	return record.Value, err
}

// SaveList writes a list, and in the same transaction changes its owner's record, which refers to it.
func (s *Store) SaveList(
	ctx context.Context, user domain.User, list domain.WordList, change func(*domain.User) error,
) error {
	_, err := s.updateUser(ctx, user.Team, user.ID, change, put(listKey(user, list.Name), list))
	return err
}

// DeleteList is SaveList for a list that is to go.
func (s *Store) DeleteList(ctx context.Context, user domain.User, name string, change func(*domain.User) error) error {
	_, err := s.updateUser(ctx, user.Team, user.ID, change, remove(listKey(user, name)))
	return err
}

// EraseLists erases a deleted user's lists, and reports whether none is left.
func (s *Store) EraseLists(ctx context.Context, team, user string) (bool, error) {
	return s.purge(ctx, partition(team, "lists", user))
}
