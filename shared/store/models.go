package store

import (
	"context"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func teamModelKey(team string) table.Key       { return one(team, "model") }
func userModelKey(team, user string) table.Key { return one(team, "model", user) }

// TeamModel returns a team's fitted model, which is zero until there is one.
func (s *Store) TeamModel(ctx context.Context, team string) (domain.TeamModel, error) {
	model, err := lookup[domain.TeamModel](ctx, s, teamModelKey(team))
	return model.Value, err
}

// UserModels returns the fitted models of those of the users who have one.
func (s *Store) UserModels(ctx context.Context, team string, c table.Consistency, users ...string) (map[string]domain.UserModel, error) {
	return getMap[string, domain.UserModel](ctx, s, c, users, func(user string) table.Key { return userModelKey(team, user) })
}

// SaveTeamModel stores a team's model, unless a later one is there.
func (s *Store) SaveTeamModel(ctx context.Context, team string, model domain.TeamModel) error {
	return saveIfNewer(ctx, s, teamModelKey(team), model, func(m domain.TeamModel) time.Time { return m.Fitted })
}

// SaveUserModel stores a user's model, unless a later one is there.
func (s *Store) SaveUserModel(ctx context.Context, team, user string, model domain.UserModel) error {
	return saveIfNewer(ctx, s, userModelKey(team, user), model, func(m domain.UserModel) time.Time { return m.Fitted })
}

// DeleteUserModel erases a deleted user's model.
func (s *Store) DeleteUserModel(ctx context.Context, team, user string) error {
	return s.write(ctx, remove(userModelKey(team, user)))
}

func saveIfNewer[T any](ctx context.Context, s *Store, k table.Key, model T, fitted func(T) time.Time) error {
	return Retry(ctx, MaxTries, func() error {
		old, err := lookup[T](ctx, s, k)
		if err != nil || fitted(old.Value).After(fitted(model)) {
			return err
		}
		return s.commit(ctx, putIf(old.unchanged(), k, model))
	})
}
