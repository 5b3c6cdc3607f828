package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// train follows up a user's rating. A team's chores run one at a time, so they never contend with each other.
func (p *Pipeline) train(ctx context.Context, chore domain.Chore) error {
	if chore.Forget {
		return p.forget(ctx, chore)
	}
	var err error
	if thumb := chore.Thumb; thumb != nil {
		err = store.Retry(ctx, store.Patiently, func() error {
			_, err := p.record(ctx, chore.Team, chore.User, *thumb)
			return err
		})
		if thumb.Thumb == domain.Up {
			chore.Liked = thumb.Alert
		}
	} else {
		_, err = p.Store.User(ctx, chore.Team, chore.User)
	}
	if errors.Is(err, domain.ErrNotFound) {
		return nil // the user was deleted meanwhile
	} else if err != nil {
		return err
	}
	if chore.Liked != "" {
		if err := p.askSecondLook(ctx, chore.Team, chore.User, chore.Liked); err != nil {
			return err
		}
	}
	totals, err := p.totals(ctx, chore.Team)
	if err != nil {
		return err
	}
	if err := p.fitUser(ctx, chore.Team, chore.User, chore.Rated, totals); err != nil {
		return err
	}
	return p.fitTeam(ctx, chore.Team, totals)
}

func (p *Pipeline) totals(ctx context.Context, team string) (domain.Tally, error) {
	tallies, err := p.Store.Tallies(ctx, team, table.Strong, []string{filter.Totals})
	return tallies[filter.Totals], err
}

func (p *Pipeline) fitUser(ctx context.Context, team, user, rated string, totals domain.Tally) error {
	began := p.Now()
	previous, err := p.Store.UserModels(ctx, team, table.Strong, user)
	if err != nil {
		return err
	}
	latest, err := p.Store.RatingsToFit(ctx, team, user, filter.UserWindow, rated)
	if err != nil {
		return err
	}
	return p.Store.SaveUserModel(ctx, team, user, filter.FitUser(previous[user], user, latest, totals, began))
}

// fitTeam fits the team's model if it is due.
func (p *Pipeline) fitTeam(ctx context.Context, team string, totals domain.Tally) error {
	began := p.Now()
	model, err := p.Store.TeamModel(ctx, team)
	if err != nil || !filter.TeamDue(model, totals) {
		return err
	}
	names, err := p.Store.UserNames(ctx, team)
	if err != nil {
		return err
	}
	raters := slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(user string) bool {
		own, _ := filter.Counts(totals, user)
		return own.Up+own.Down == 0
	})
	var ratings []domain.Rating
	for _, user := range raters {
		latest, err := p.Store.RatingsToFit(ctx, team, user, filter.TeamWindow(len(raters)), "")
		if err != nil {
			return err
		}
		ratings = append(ratings, latest...)
	}
	if model, err = filter.FitTeam(ratings, totals, began); err != nil {
		return err
	}
	return p.Store.SaveTeamModel(ctx, team, model)
}
