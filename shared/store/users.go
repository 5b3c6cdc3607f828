package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/store/table"
)

func userKey(team, id string) table.Key { return in(partition(team, "users"), id) }

// A roster maps each of a team's user ids to a name. Being one item, it makes names unique and the
// limit on users exact.
type roster map[string]string

func rosterKey(team string) table.Key { return one(team, "roster") }

// enrol returns the write that enters a user in the roster.
func (s *Store) enrol(ctx context.Context, user domain.User) (table.Write, error) {
	record, err := lookup[roster](ctx, s, rosterKey(user.Team))
	if err != nil {
		return table.Write{}, err
	}
	names := roster{user.ID: user.Name}
	for id, name := range record.Value {
		if id == user.ID {
			continue
		}
		if strings.EqualFold(name, user.Name) {
			return table.Write{}, domain.ErrExists.Errorf(
				"the team already has a person or channel named %q; choose another name", name)
		}
		names[id] = name
	}
	if len(names) > domain.MaxUsers {
		return table.Write{}, domain.ErrInvalid.Errorf("a team has at most %d users; remove one, or make another team",
			domain.MaxUsers)
	}
	return putIf(record.unchanged(), rosterKey(user.Team), names), nil
}

// newUserID is short, because every count that the user adds to is named by it.
func newUserID() string { return domain.RandomID(6) }

// CreateUser adds a user, under a new id unless they have one, and returns the user with it. Like every change to a
// user, it is written to the audit log in the name of user.Actor.
func (s *Store) CreateUser(ctx context.Context, user domain.User) (domain.User, error) {
	if err := s.notRestoring(ctx); err != nil {
		return user, err
	}
	given := user.ID
	err := Retry(ctx, MaxTries, func() error {
		user.ID = cmp.Or(given, newUserID())
		enrolment, err := s.enrol(ctx, user)
		if err != nil {
			return err
		}
		names, err := s.UserNames(ctx, user.Team)
		if err != nil {
			return err
		}
		created := s.logged(user.Team, audit.Created(user, names)...)
		return s.commit(ctx, append(created, enrolment, putIf(table.Absent, userKey(user.Team, user.ID), user))...)
	})
	return user, err
}

// User returns one user.
func (s *Store) User(ctx context.Context, team, id string) (domain.User, error) {
	user, err := get[domain.User](ctx, s, userKey(team, id), "user")
	return user.Value, err
}

// Users returns a team's users.
func (s *Store) Users(ctx context.Context, team string) ([]domain.User, error) {
	return list[domain.User](ctx, s, whole(partition(team, "users")))
}

// UsersByID returns those of the users that exist.
func (s *Store) UsersByID(ctx context.Context, team string, ids []string) (map[string]domain.User, error) {
	// A get is billed for each key and a query by size, so most of a team is cheaper to read as a whole.
	const fewUsers = 4
	if len(ids) > fewUsers {
		page := whole(partition(team, "users"))
		page.Limit = 2 * len(ids)
		users, err := list[domain.User](ctx, s, page)
		if err != nil {
			return nil, err
		}
		if len(users) < page.Limit { // the page is the whole team
			return pickUsers(users, ids), nil
		}
	}
	key := func(id string) table.Key { return userKey(team, id) }
	return getMap[string, domain.User](ctx, s, table.Strong, ids, key)
}

func pickUsers(users []domain.User, ids []string) map[string]domain.User {
	picked := make(map[string]domain.User, len(ids))
	for _, user := range users {
		if slices.Contains(ids, user.ID) {
			picked[user.ID] = user
		}
	}
	return picked
}

// UserNames returns the names of a team's users, by id.
func (s *Store) UserNames(ctx context.Context, team string) (map[string]string, error) {
	record, err := lookup[roster](ctx, s, rosterKey(team))
	return record.Value, err
}

// UpdateUser changes a user in the name of user.Actor, and files jobs in the same step. Change is given the user as
// they are stored now, and may be called more than once.
func (s *Store) UpdateUser(
	ctx context.Context, user domain.User, change func(*domain.User) error, jobs ...domain.Job,
) (domain.User, error) {
	return s.updateUser(ctx, user, change, filings(jobs)...)
}

// updateUser changes a user, in one transaction with other writes.
func (s *Store) updateUser(
	ctx context.Context, user domain.User, change func(*domain.User) error, others ...table.Write,
) (changed domain.User, err error) {
	err = Retry(ctx, MaxTries, func() error {
		changed, err = s.tryUpdateUser(ctx, user, change, others...)
		return err
	})
	return changed, err
}

// tryUpdateUser is one try of updateUser.
func (s *Store) tryUpdateUser(
	ctx context.Context, user domain.User, change func(*domain.User) error, others ...table.Write,
) (domain.User, error) {
	key := userKey(user.Team, user.ID)
	old, err := get[domain.User](ctx, s, key, "user")
	if err != nil {
		return domain.User{}, err
	}
	old.Value.Actor = user.Actor
	user = snapshot(old.Value)
	if err := change(&user); err != nil {
		return user, err
	}
	write := putIf(old.unchanged(), key, user)
	if len(write.Data) > table.MaxItemBytes-1024 {
		return user, domain.ErrTooLarge.Errorf(
			"a user's rules, destinations and settings hold at most 399 KiB together; delete some rules")
	}
	events, err := s.loggedChanges(ctx, old.Value, user)
	if err != nil {
		return user, err
	}
	writes := slices.Concat(others, events, []table.Write{write})
	if user.Name != old.Value.Name {
		enrolment, err := s.enrol(ctx, user)
		if err != nil {
			return user, err
		}
		writes = append(writes, enrolment)
	}
	return user, s.commit(ctx, writes...)
}

// DeleteUser removes a user, which voids their tokens and links, and files the jobs that erase the rest.
func (s *Store) DeleteUser(ctx context.Context, user domain.User, jobs ...domain.Job) error {
	team, id := user.Team, user.ID
	return Retry(ctx, MaxTries, func() error {
		names, err := get[roster](ctx, s, rosterKey(team), "user")
		if err != nil {
			return err
		}
		if _, member := names.Value[id]; !member {
			return domain.ErrNotFound.Errorf("%s has been removed already", user.Name)
		}
		delete(names.Value, id)
		saveRoster := putIf(names.unchanged(), rosterKey(team), names.Value)
		writes := append(filings(jobs), saveRoster, remove(userKey(team, id)))
		return s.commit(ctx, append(writes, s.logged(team, audit.Removed(user))...)...)
	})
}
