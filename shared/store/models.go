package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func teamModelKey(team string) table.Key       { return one(team, "model") }
func userModelKey(team, user string) table.Key { return one(team, "model", user) }
func fitsKey(team string) table.Key            { return one(team, "fits") }

// TeamModel returns a team's fitted model, which is zero until there is one.
func (s *Store) TeamModel(ctx context.Context, team string) (domain.TeamModel, error) {
	model, err := lookup[domain.TeamModel](ctx, s, teamModelKey(team))
	if err != nil {
		return domain.TeamModel{}, fmt.Errorf("reading the model of team %s: %w", team, err)
	}
	return model.Value, nil
}

// UserModels returns the fitted models of those of the users who have one.
func (s *Store) UserModels(ctx context.Context, team string, users ...string) (map[string]domain.UserModel, error) {
	key := func(user string) table.Key { return userModelKey(team, user) }
	models, err := getMap[string, domain.UserModel](ctx, s, table.Strong, users, key)
	if err != nil {
		return nil, fmt.Errorf("reading the models of %d users: %w", len(users), err)
	}
	for user, model := range models {
		models[user] = model.ForThisEncoder()
	}
	return models, nil
}

// Learning is the small records that say what a team's filter knows.
type Learning struct {
	Fits   domain.Fits
	Recent Versioned[domain.Recent]
	// Totals is the tally of all ratings. Every rating gives it a new TotalsVersion.
	Totals        domain.Tally
	TotalsVersion int64
}

// Learning reads a team's Learning in one call. Totals names the tally of all ratings.
func (s *Store) Learning(ctx context.Context, team, totals string, c table.Consistency) (Learning, error) {
	items, err := s.table.Get(ctx, c, fitsKey(team), recentKey(team), tallyKey(team, totals))
	if err != nil {
		return Learning{}, fmt.Errorf("reading what team %s has learned: %w", team, err)
	}
	counted := items[tallyKey(team, totals)]
	learning := Learning{Totals: counted.Counters, TotalsVersion: counted.Version}
	if item, ok := items[fitsKey(team)]; ok {
		fits, err := decode[domain.Fits](item)
		if err != nil {
			return Learning{}, err
		}
		learning.Fits = fits.Value
	}
	if item, ok := items[recentKey(team)]; ok {
		learning.Recent, err = decode[domain.Recent](item)
		if err != nil {
			return Learning{}, err
		}
	}
	return learning, nil
}

// SaveTeamModel stores a team's model under a new version.
func (s *Store) SaveTeamModel(ctx context.Context, team string, model domain.TeamModel) error {
	// One transaction, since the model alone says whether it is due: a repeat would not mend a missing version.
	return s.changeFits(ctx, team, func(fits *domain.Fits) { fits.TeamVersion = newVersion() },
		put(teamModelKey(team), model))
}

// SaveUserModel stores a user's model, and then its fit under a new version. So whoever has read a version finds
// a model at least as new, and after a failure in between the model is still due.
func (s *Store) SaveUserModel(ctx context.Context, team, user string, model domain.UserModel, fit domain.Fit) error {
	model.Encoder = domain.Encoder
	fit.Encoder = domain.Encoder
	if err := s.write(ctx, put(userModelKey(team, user), model)); err != nil {
		return fmt.Errorf("saving the model of user %s: %w", user, err)
	}
	fit.Version = newVersion()
	return s.changeFits(ctx, team, func(fits *domain.Fits) { fits.Users[user] = fit })
}

// SaveTrend replaces the trend of a user's fit.
func (s *Store) SaveTrend(ctx context.Context, team, user string, trend domain.Trend) error {
	return s.changeFits(ctx, team, func(fits *domain.Fits) {
		fit := fits.Users[user]
		fit.Trend = trend
		fits.Users[user] = fit
	})
}

// DeleteUserModel erases a deleted user's model and shared taste.
func (s *Store) DeleteUserModel(ctx context.Context, team, user string) error {
	return s.changeFits(ctx, team, func(fits *domain.Fits) { delete(fits.Users, user) },
		remove(userModelKey(team, user)), remove(sharedTasteKey(team, user)))
}

// changeFits changes a team's fits, in one transaction with any other writes.
func (s *Store) changeFits(ctx context.Context, team string, change func(*domain.Fits), with ...table.Write) error {
	err := Retry(ctx, MaxTries, func() error {
		fits, err := lookup[domain.Fits](ctx, s, fitsKey(team))
		if err != nil {
			return err
		}
		if fits.Value.Users == nil {
			fits.Value.Users = map[string]domain.Fit{}
		}
		change(&fits.Value)
		writes := []table.Write{putIf(fits.unchanged(), fitsKey(team), fits.Value)}
		return s.commit(ctx, append(writes, with...)...)
	})
	if err != nil {
		return fmt.Errorf("noting a change to the models of team %s: %w", team, err)
	}
	return nil
}
