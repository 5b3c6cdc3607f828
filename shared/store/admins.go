package store

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/store/table"
)

// DemoteAdmin makes an admin an ordinary member, unless they are their team's last. Of two admins who step down at
// once, one stays.
func (s *Store) DemoteAdmin(ctx context.Context, admin domain.User) error {
	team, id := admin.Team, admin.ID
	return Retry(ctx, MaxTries, func() error {
		users, err := s.Users(ctx, team)
		if err != nil {
			return err
		}
		user, err := get[domain.User](ctx, s, userKey(team, id), "user")
		if err != nil || !user.Value.Admin {
			return err
		}
		i := slices.IndexFunc(users, func(other domain.User) bool { return other.Admin && other.ID != id })
		if i < 0 {
			return domain.ErrInvalid.Errorf("%s is the team's only admin; name another admin first", user.Value.Name)
		}
		otherKey := userKey(team, users[i].ID)
		other, err := lookup[domain.User](ctx, s, otherKey)
		if err != nil {
			return err
		}
		if !other.Value.Admin {
			return ErrChanged
		}
		user.Value.Admin = false
		demoted := s.logged(team, audit.Demoted(admin))
		otherStays := table.Write{Action: table.Check, Item: table.Item{Key: otherKey}, If: other.unchanged()}
		return s.commit(ctx, append(demoted, putIf(user.unchanged(), userKey(team, id), user.Value), otherStays)...)
	})
}
