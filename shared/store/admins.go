package store

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// DemoteAdmin makes an admin an ordinary member, in one transaction with any other change, unless that would leave
// the team no admin who can act. Of two admins who step down at once, one stays.
func (s *Store) DemoteAdmin(
	ctx context.Context, admin domain.User, also func(*domain.User) error,
) (demoted domain.User, err error) {
	demote := func(user *domain.User) error {
		user.Admin = false
		if also == nil {
			return nil
		}
		return also(user)
	}
	err = Retry(ctx, MaxTries, func() error {
		otherStays, err := s.guardOtherAdmin(ctx, admin)
		if err != nil {
			return err
		}
		demoted, err = s.tryUpdateUser(ctx, admin, demote, otherStays)
		return err
	})
	return demoted, err
}

// guardOtherAdmin returns the condition that another admin stays one. Someone who has never signed in does not
// count, unless it is they who ask: their invitation may run out, with no admin left to renew it.
func (s *Store) guardOtherAdmin(ctx context.Context, admin domain.User) (table.Write, error) {
	users, err := s.Users(ctx, admin.Team)
	if err != nil {
		return table.Write{}, err
	}
	others := slices.DeleteFunc(users, func(user domain.User) bool { return !user.Admin || user.ID == admin.ID })
	if len(others) == 0 {
		return table.Write{}, domain.ErrInvalid.Errorf("%s is the team's only admin; name another admin first", admin.Name)
	}
	i := slices.IndexFunc(others, func(user domain.User) bool { return !user.Invited || user.ID == admin.Actor.ID })
	if i < 0 {
		return table.Write{}, domain.ErrInvalid.Errorf(
			"%s is the team's only admin who has signed in; wait until %s has, or make someone who has signed in an admin",
			admin.Name, others[0].Name)
	}
	key := userKey(admin.Team, others[i].ID)
	other, err := lookup[domain.User](ctx, s, key)
	if err != nil {
		return table.Write{}, err
	}
	if !other.Value.Admin {
		return table.Write{}, ErrChanged
	}
	return table.Write{Action: table.Check, Item: table.Item{Key: key}, If: other.unchanged()}, nil
}
