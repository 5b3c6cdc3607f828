package erase

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
)

// User erases a deleted user's data, a page at a time.
func (s *Step) User(ctx context.Context, job domain.UserErasure) error {
	// Each of these erases a page of one kind of record, and reports whether none is left.
	left := []func(ctx context.Context, team, user string) (done bool, err error){
		s.Store.EraseReader,
		s.erasePrivateFeeds,
		s.eraseSubscriptions,
		s.eraseRatings,
		s.Store.EraseLists,
		s.Store.EraseExamples,
		s.Store.EraseVectors,
		s.Store.EraseSketches,
		s.Store.EraseTellings,
		s.Store.EraseHistory,
		s.eraseRest,
	}
	return s.Jobs.InPages(ctx, domain.Job{UserErasure: &job}, func() (bool, error) {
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
	err = s.Train.UpdateTeamModel(ctx, team)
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

// takeBack returns the change to the tallies that undoes a rating. A withdrawn rating has nothing to undo, but its
// tallies are named all the same, so that the user's counters at zero are removed from them.
func takeBack(r domain.Rating) domain.Tallies {
	change := tally.Change(&r, domain.Rating{})
	if r.Thumb == domain.Withdrawn {
		for _, name := range filter.Parse(r.Alert).TallyNames(r.User) {
			change[name] = nil
		}
	}
	return change
}
