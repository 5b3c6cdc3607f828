package train

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/pipeline/jobs"
)

// stragglersEnd is when no step or request can still be running that began before a user was deleted.
const stragglersEnd = 10 * time.Minute

// runTime is how long one run erases before it leaves the rest to the next.
const runTime = 20 * time.Second

// ErasureJobs returns the jobs that erase a user's data. Each is there twice: to run now, and again later, to
// erase whatever work under way has added since.
func (s *Step) ErasureJobs(user domain.User) []domain.Job {
	now := []domain.Job{{Training: &domain.Training{Team: user.Team, User: user.ID, Forget: true}}}
	for _, d := range user.Destinations { // a wake erases an outbox whose destination is gone
		ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: d.ID}
		now = append(now, domain.Job{Wake: &domain.Wake{OutboxRef: ref}})
	}
	var later []domain.Job
	for _, job := range now {
		later = append(later, jobs.At(s.Now().Add(stragglersEnd), job))
	}
	return slices.Concat(now, later)
}

// forget erases a deleted user's data a piece at a time.
func (s *Step) forget(ctx context.Context, job domain.Training) error {
	left := []func(ctx context.Context, team, user string) (done bool, err error){
		s.erasePrivateFeeds,
		s.eraseSubscriptions,
		s.eraseRatings,
		s.Store.EraseLists,
		s.Store.EraseExamples,
		s.Store.EraseHistory,
		s.eraseRest,
	}
	return s.inPieces(ctx, job, func() (bool, error) {
		done, err := left[0](ctx, job.Team, job.User)
		if done {
			left = left[1:]
		}
		return len(left) == 0, err
	})
}

// eraseRest erases a user's tokens and model, and fits the team's model without their ratings.
func (s *Step) eraseRest(ctx context.Context, team, user string) (bool, error) {
	tokens, err := s.Store.Tokens(ctx, team, user)
	if err != nil {
		return false, err
	}
	if err := s.Store.RevokeTokens(ctx, tokens...); err != nil {
		return false, err
	}
	if err := s.Store.DeleteUserModel(ctx, team, user); err != nil {
		return false, err
	}
	totals, err := s.totals(ctx, team)
	if err != nil {
		return false, err
	}
	return true, s.fitTeam(ctx, team, totals)
}

const erasedAtOnce = 50

func (s *Step) erasePrivateFeeds(ctx context.Context, team, user string) (bool, error) {
	sources, err := s.Store.Sources(ctx, team)
	feeds := slices.DeleteFunc(sources, func(source domain.Source) bool { return source.Owner != user })
	done := true
	for i := 0; i < min(len(feeds), erasedAtOnce) && done && err == nil; i++ {
		done, err = s.Store.EraseFeed(ctx, feeds[i])
	}
	return done && len(feeds) <= erasedAtOnce, err
}

func (s *Step) eraseSubscriptions(ctx context.Context, team, user string) (bool, error) {
	subs, err := s.Store.Subscriptions(ctx, team, user)
	for i := 0; i < min(len(subs), erasedAtOnce) && err == nil; i++ {
		err = s.Store.Unsubscribe(ctx, subs[i])
	}
	return len(subs) <= erasedAtOnce, err
}

func (s *Step) eraseRatings(ctx context.Context, team, user string) (bool, error) {
	ratings, err := s.Store.LatestRatings(ctx, team, user, erasedAtOnce)
	for i := 0; i < len(ratings) && err == nil; i++ {
		err = s.Store.EraseRating(ctx, team, user, ratings[i].Alert.ID, takeBack)
	}
	return len(ratings) < erasedAtOnce, err
}

// takeBack is what undoes a rating. One that was withdrawn adds nothing, but has left zeros in its tallies.
func takeBack(r domain.Rating) domain.Tallies {
	change := filter.Change(&r, domain.Rating{})
	if r.Thumb == domain.Withdrawn {
		for _, name := range filter.Parse(r.Alert).Names(r.User) {
			change[name] = nil
		}
	}
	return change
}
