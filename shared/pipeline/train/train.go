package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/store/table"
)

// FollowUp brings the models up to date with a rating that has been recorded.
func (s *Step) FollowUp(ctx context.Context, job domain.FollowUp) error {
	return trainingError(job.Team, job.User, s.followUp(ctx, job))
}

// UpdateModels fits a user's model, and their team's, again if they are out of date.
func (s *Step) UpdateModels(ctx context.Context, job domain.Refit) error {
	return trainingError(job.Team, job.User, s.updateModels(ctx, job))
}

// trainingError says whose training failed. It is nil if the user has been deleted meanwhile.
func trainingError(team, user string, err error) error {
	if err == nil || errors.Is(err, domain.ErrNotFound) {
		return nil
	}
	return fmt.Errorf("training for user %s of team %s: %w", user, team, err)
}

// Refit has a user's model fitted again soon. Call it after a change to their examples or stated interests.
func (s *Step) Refit(ctx context.Context, user domain.User) error {
	return s.Jobs.Submit(ctx, RefitJob(user))
}

// RefitJob is the job that Refit submits, for a caller who files it with a write of its own.
func RefitJob(user domain.User) domain.Job {
	return domain.Job{Refit: &domain.Refit{Team: user.Team, User: user.ID, Full: true}}
}

func (s *Step) followUp(ctx context.Context, job domain.FollowUp) error {
	if job.Liked && job.ReaderEntry != 0 {
		if err := s.Reader.Recheck(ctx, job.Team, job.User, job.ReaderEntry); err != nil {
			return err
		}
	}
	if job.Liked {
		if err := s.askSecondLook(ctx, job.Team, job.User, job.Alert); err != nil {
			return fmt.Errorf("asking for a second look at alert %s: %w", job.Alert, err)
		}
	}
	fit, err := s.prepareFit(ctx, job.Team, job.User)
	if err != nil {
		return err
	}
	if fit.freshness.Due() {
		return fit.run(ctx)
	}
	return s.absorbRating(ctx, fit, job.Alert)
}

func (s *Step) updateModels(ctx context.Context, job domain.Refit) error {
	fit, err := s.prepareFit(ctx, job.Team, job.User)
	if err != nil {
		return err
	}
	if fit.freshness.Fit.OfAnotherEncoder() && s.Vectors.Loading() {
		// Fitted now, the filter would go by words alone until some later alert had it fitted again.
		if !job.Full {
			return nil // each batch of alerts asks, and the upgrade's own job is enough
		}
		return s.Store.FileRelearning(ctx, fit.user)
	}
	fit.requested = job.Full
	if job.Full || fit.freshness.Due() {
		return fit.run(ctx)
	}
	return s.fitIfOutgrown(ctx, fit)
}

// prepareFit brings the team's model up to date, and reads what decides whether the user's is.
func (s *Step) prepareFit(ctx context.Context, teamID, userID string) (*userFit, error) {
	user, err := s.Store.User(ctx, teamID, userID)
	if err != nil {
		return nil, err
	}
	team, err := s.Store.Team(ctx, teamID)
	if err != nil {
		return nil, err
	}
	learning, err := s.Store.Learning(ctx, team.ID, tally.Totals, table.Strong)
	if err != nil {
		return nil, err
	}
	teamModel, err := s.updateTeam(ctx, team.ID, learning.Totals)
	if err != nil {
		return nil, err
	}
	return &userFit{
		step: s,
		team: team,
		user: user,
		freshness: filter.Freshness{
			Fit:       learning.Fits.Users[user.ID],
			Ratings:   tally.OwnCount(learning.Totals, user.ID),
			Interests: user.Settings.Interests,
			Team:      teamModel,
			CanEncode: s.Vectors.Ready(),
			Now:       s.Now(),
		},
	}, nil
}

// absorbRating does what is left to do for a rating that does not make the model due.
func (s *Step) absorbRating(ctx context.Context, fit *userFit, alert string) error {
	ratings, err := s.Store.RatingsByID(ctx, fit.user, []string{alert})
	if err != nil {
		return fmt.Errorf("reading the rating of alert %s: %w", alert, err)
	}
	rating := ratings[alert]
	switch {
	case fit.freshness.Overlooks(rating):
		return fit.run(ctx)
	case !rating.At.After(fit.freshness.Fit.Through):
		return nil // the fit for an earlier job took in this rating too
	}

	// The next fit will want its vector.
	items := []*filter.Item{filter.Parse(rating.Alert)}
	request := vectors.Request{Team: fit.team, Owner: fit.user.ID, Items: items, Patience: encodePatience}
	if _, err := s.Vectors.Attach(ctx, request); err != nil {
		return err
	}
	latest, err := s.Store.RatingsToFit(ctx, fit.team.ID, fit.user.ID, filter.TrendWindow, alert)
	if err != nil {
		return fmt.Errorf("reading the latest ratings: %w", err)
	}
	return s.Store.SaveTrend(ctx, fit.team.ID, fit.user.ID, filter.FitTrend(latest))
}

// fitIfOutgrown fits a model again if many alerts have come since it was fitted.
func (s *Step) fitIfOutgrown(ctx context.Context, fit *userFit) error {
	if !fit.freshness.WantsModel() {
		return nil
	}
	stream, err := s.Stream(ctx, fit.user)
	if err != nil || !fit.freshness.Outgrown(stream) {
		return err
	}
	return fit.run(ctx)
}

// UpdateTeamModel fits a team's model again if that is due. Call it only from one of the team's jobs on the train queue.
func (s *Step) UpdateTeamModel(ctx context.Context, team string) error {
	learning, err := s.Store.Learning(ctx, team, tally.Totals, table.Strong)
	if err != nil {
		return err
	}
	_, err = s.updateTeam(ctx, team, learning.Totals)
	return err
}

// updateTeam returns the team's model, which it first fits again if that is due.
func (s *Step) updateTeam(ctx context.Context, team string, totals domain.Tally) (domain.TeamModel, error) {
	model, err := s.Store.TeamModel(ctx, team)
	if err != nil || !filter.TeamDue(model, totals) {
		return model, err
	}
	ratings, err := s.teamRatings(ctx, team, totals)
	if err != nil {
		return domain.TeamModel{}, fmt.Errorf("reading the team's latest ratings: %w", err)
	}
	model, err = filter.FitTeam(ratings, totals, s.Now())
	if err != nil {
		return domain.TeamModel{}, fmt.Errorf("fitting the team's model: %w", err)
	}
	return model, s.Store.SaveTeamModel(ctx, team, model)
}

// teamRatings reads the latest ratings of each member who has any.
func (s *Step) teamRatings(ctx context.Context, team string, totals domain.Tally) ([]domain.Rating, error) {
	names, err := s.Store.UserNames(ctx, team)
	if err != nil {
		return nil, err
	}
	hasNotRated := func(user string) bool { return tally.OwnCount(totals, user).Total() == 0 }
	raters := slices.DeleteFunc(slices.Sorted(maps.Keys(names)), hasNotRated)
	var ratings []domain.Rating
	for _, user := range raters {
		latest, err := s.Store.RatingsToFit(ctx, team, user, filter.TeamWindow(len(raters)), "")
		if err != nil {
			return nil, err
		}
		ratings = append(ratings, latest...)
	}
	return ratings, nil
}
