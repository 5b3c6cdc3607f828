package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store/table"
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
		s.Store.EraseVectors,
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
	learning, err := s.Store.Learning(ctx, team, tally.Totals, table.Strong)
	if err != nil {
		return false, err
	}
	_, err = s.updateTeam(ctx, team, learning.Totals)
	return err == nil, err
}

const erasedAtOnce = 50

func (s *Step) erasePrivateFeeds(ctx context.Context, team, user string) (bool, error) {
	sources, err := s.Store.Sources(ctx, team)
	if err != nil {
		return false, fmt.Errorf("listing the feeds to erase: %w", err)
	}
	feeds := slices.DeleteFunc(sources, func(source domain.Source) bool { return source.Owner != user })
	for _, feed := range feeds[:min(len(feeds), erasedAtOnce)] {
		done, err := s.Store.EraseFeed(ctx, feed)
		if err != nil || !done {
			return false, err
		}
	}
	return len(feeds) <= erasedAtOnce, nil
}

func (s *Step) eraseSubscriptions(ctx context.Context, team, user string) (bool, error) {
	subs, err := s.Store.Subscriptions(ctx, team, user)
	if err != nil {
		return false, fmt.Errorf("listing the subscriptions to erase: %w", err)
	}
	for _, sub := range subs[:min(len(subs), erasedAtOnce)] {
		if err := s.Store.Unsubscribe(ctx, sub); err != nil {
			return false, fmt.Errorf("erasing the subscription to %s: %w", sub.Source, err)
		}
	}
	return len(subs) <= erasedAtOnce, nil
}

func (s *Step) eraseRatings(ctx context.Context, team, user string) (bool, error) {
	ratings, err := s.Store.LatestRatings(ctx, team, user, erasedAtOnce)
	if err != nil {
		return false, fmt.Errorf("listing the ratings to erase: %w", err)
	}
	for _, rating := range ratings {
		if err := s.Store.EraseRating(ctx, team, user, rating.Alert.ID, takeBack); err != nil {
			return false, fmt.Errorf("erasing the rating of alert %s: %w", rating.Alert.ID, err)
		}
	}
	return len(ratings) < erasedAtOnce, nil
}

// takeBack is what undoes a rating. One that was withdrawn adds nothing, but has left zeros in its tallies.
func takeBack(r domain.Rating) domain.Tallies {
	change := tally.Change(&r, domain.Rating{})
	if r.Thumb == domain.Withdrawn {
		for _, name := range filter.Parse(r.Alert).TallyNames(r.User) {
			change[name] = nil
		}
	}
	return change
}
