package store

import (
	"context"
	"slices"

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

// UpdateList makes or changes a list, and in the same transaction its owner's reference to it. Change is given
// the zero list if there is none yet, and may be called more than once.
func (s *Store) UpdateList(
	ctx context.Context, user domain.User, name string, change func(domain.WordList) (domain.WordList, error),
) (list domain.WordList, err error) {
	key := listKey(user, name)
	err = Retry(ctx, MaxTries, func() error {
		old, err := lookup[domain.WordList](ctx, s, key)
		if err != nil {
			return err
		}
		list, err = change(old.Value)
		if err != nil {
			return err
		}
		refer := func(u *domain.User) error { return referTo(list, u) }
		_, err = s.tryUpdateUser(ctx, user, refer, putIf(old.unchanged(), key, list))
		return err
	})
	return list, err
}

// referTo makes a user's record describe a list as it is now.
func referTo(list domain.WordList, user *domain.User) error {
	others := slices.DeleteFunc(user.Lists, func(ref domain.ListRef) bool { return ref.Name == list.Name })
	if len(others) >= domain.MaxLists {
		return domain.ErrInvalid.Errorf("a user has at most %d lists; delete one first", domain.MaxLists)
	}
	user.Lists = append(others, list.Ref())
	return nil
}

// DeleteList removes a list, and in the same transaction changes its owner's record, which refers to it.
func (s *Store) DeleteList(ctx context.Context, user domain.User, name string, change func(*domain.User) error) error {
	_, err := s.updateUser(ctx, user, change, remove(listKey(user, name)))
	return err
}

// EraseLists erases a deleted user's lists, and reports whether none is left.
func (s *Store) EraseLists(ctx context.Context, team, user string) (bool, error) {
	return s.purge(ctx, partition(team, "lists", user))
}
