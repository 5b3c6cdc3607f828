package train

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

// Train follows up a user's rating. A team's jobs run one at a time, so they never contend with each other.
func (s *Step) Train(ctx context.Context, job domain.Training) error {
	switch {
	case job.Forget:
		return s.forget(ctx, job)
	case job.ForgetTeam:
		return s.forgetTeam(ctx, job)
	case job.Index:
		return s.inPieces(ctx, job, func() (bool, error) { return s.Store.IndexHistory(ctx, job.Team, job.User) })
	}
	var err error
	if thumb := job.Thumb; thumb != nil {
		err = store.Retry(ctx, store.MaxTries, func() error {
			_, err := s.record(ctx, job.Team, job.User, *thumb)
			return err
		})
		if thumb.Thumb == domain.Up {
			job.Liked = thumb.Alert
		}
	} else {
		_, err = s.Store.User(ctx, job.Team, job.User)
	}
	if errors.Is(err, domain.ErrNotFound) {
		return nil // the user was deleted meanwhile
	} else if err != nil {
		return err
	}
	if job.Liked != "" {
		if err := s.askSecondLook(ctx, job.Team, job.User, job.Liked); err != nil {
			return err
		}
	}
	totals, err := s.totals(ctx, job.Team)
	if err != nil {
		return err
	}
	if err := s.fitUser(ctx, job.Team, job.User, job.Rated, totals); err != nil {
		return err
	}
	return s.fitTeam(ctx, job.Team, totals)
}

func (s *Step) totals(ctx context.Context, team string) (domain.Tally, error) {
	tallies, err := s.Store.Tallies(ctx, team, table.Strong, []string{filter.Totals})
	return tallies[filter.Totals], err
}

func (s *Step) fitUser(ctx context.Context, team, user, rated string, totals domain.Tally) error {
	began := s.Now()
	previous, err := s.Store.UserModels(ctx, team, table.Strong, user)
	if err != nil {
		return err
	}
	latest, err := s.Store.RatingsToFit(ctx, team, user, filter.UserWindow, rated)
	if err != nil {
		return err
	}
	return s.Store.SaveUserModel(ctx, team, user, filter.FitUser(previous[user], user, latest, totals, began))
}

// fitTeam fits the team's model if it is due.
func (s *Step) fitTeam(ctx context.Context, team string, totals domain.Tally) error {
	began := s.Now()
	model, err := s.Store.TeamModel(ctx, team)
	if err != nil || !filter.TeamDue(model, totals) {
		return err
	}
	names, err := s.Store.UserNames(ctx, team)
	if err != nil {
		return err
	}
	raters := slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(user string) bool {
		own, _ := filter.Counts(totals, user)
		return own.Up+own.Down == 0
	})
	var ratings []domain.Rating
	for _, user := range raters {
		latest, err := s.Store.RatingsToFit(ctx, team, user, filter.TeamWindow(len(raters)), "")
		if err != nil {
			return err
		}
		ratings = append(ratings, latest...)
	}
	if model, err = filter.FitTeam(ratings, totals, began); err != nil {
		return err
	}
	return s.Store.SaveTeamModel(ctx, team, model)
}

// Refit has a user's model fitted again soon. Call it after a change to their examples or stated interests.
func (s *Step) Refit(ctx context.Context, user domain.User) error {
	return s.Jobs.Submit(ctx, domain.Job{Training: &domain.Training{Team: user.Team, User: user.ID, Refit: true}})
}
