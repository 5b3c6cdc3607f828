// Package ratings takes a user's thumbs and opens and the presses of Slack's buttons, and
// exports them as a rating log.
package ratings

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/train"
	"feedme/shared/service/accounts"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/edit"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service records and exports ratings.
type Service struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
	Train *train.Step
	Now   func() time.Time

	Accounts *accounts.Service
}

const maxFeedbackValues = 30

// feedbackRanges bounds the answers that the filter knows. Any other value is an action, and not negative.
var feedbackRanges = map[string][2]float64{
	domain.Likes:         {1, 5},
	domain.Relevant:      {1, 5},
	domain.Novel:         {1, 5},
	domain.Readable:      {0, 1},
	domain.Authoritative: {0, 1},
}

// Rate records a thumb on any alert of the user's history, or withdraws it. For a channel it is the vote of its Actor.
func (s *Service) Rate(
	ctx context.Context, user domain.User, alert string, rating wire.NewRating,
) (wire.Rated, error) {
	feedback := domain.Feedback(rating.Feedback)
	if rating.Rating < domain.Down || rating.Rating > domain.Up {
		return wire.Rated{}, domain.ErrInvalid.Errorf("rating must be 1 or -1")
	}
	if err := cleanFeedback(&feedback); err != nil {
		return wire.Rated{}, err
	}
	queued, err := s.rate(ctx, user, domain.ThumbRequest{Alert: alert, Thumb: rating.Rating, Feedback: feedback})
	return wire.Rated{Rating: rating.Rating, Queued: queued}, err
}

// rate keeps a guest from rating what is hidden from them.
func (s *Service) rate(ctx context.Context, user domain.User, request domain.ThumbRequest) (queued bool, err error) {
	if user.Actor.Guest {
		if _, _, err := s.Store.HistoryItem(ctx, user, request.Alert); err != nil {
			return false, err
		}
	}
	return s.Train.Rate(ctx, user, request)
}

func cleanFeedback(feedback *domain.Feedback) (err error) {
	if len(feedback.Values) > maxFeedbackValues {
		return domain.ErrInvalid.Errorf("feedback has at most %d values", maxFeedbackValues)
	}
	for name, value := range feedback.Values {
		bounds, known := feedbackRanges[name]
		switch {
		case name == "" || len(name) > 40:
			return domain.ErrInvalid.Errorf("a name in feedback has 1 to 40 characters")
		case known && !(value >= bounds[0] && value <= bounds[1]):
			return domain.ErrInvalid.Errorf("feedback %s must be from %v to %v", name, bounds[0], bounds[1])
		case !(value >= 0) || math.IsInf(value, 0):
			return domain.ErrInvalid.Errorf("feedback %q must be a number, and not negative", name)
		}
	}
	feedback.Topics, err = edit.CleanTopics(feedback.Topics)
	return err
}

// Open notes that a user opened an alert. It counts as a thumbs-up unless they have rated it.
func (s *Service) Open(ctx context.Context, user domain.User, alert string) error {
	return s.Read(ctx, user, alert, 0)
}

// Read is Open for a reader who is known to have spent some time on the alert, which is added to the
// feedback of its rating. A time that is not positive is unknown.
func (s *Service) Read(ctx context.Context, user domain.User, alert string, spent time.Duration) error {
	request := domain.ThumbRequest{Alert: alert, Thumb: domain.Up, Implicit: true, Spent: max(spent, 0)}
	_, err := s.rate(ctx, user, request)
	return err
}

// Feedback returns the finer feedback of a user's rating of an alert, if there is any.
func (s *Service) Feedback(ctx context.Context, user domain.User, alert string) (domain.Feedback, error) {
	rater, err := s.Store.Rater(ctx, user.Team, user.ID, alert)
	return rater.Rating.Value.Feedback, err
}

// Log returns a page of ratings as the lines of a rating log, user by user and oldest alert first.
// A user gets their own, and the operator a whole team's.
func (s *Service) Log(
	ctx context.Context, caller auth.Caller, teamID string, paging wire.Paging,
) (wire.Page[wire.Entry], error) {
	page := wire.Page[wire.Entry]{Items: []wire.Entry{}}
	team, err := s.Accounts.TeamOf(ctx, caller, teamID)
	if err != nil {
		return page, err
	}
	names := map[string]string{caller.User.ID: caller.User.Name}
	if caller.Operator {
		names, err = s.Store.UserNames(ctx, team.ID)
		if err != nil {
			return page, err
		}
	}
	fromUser, after, _ := strings.Cut(paging.Cursor, ".")
	for _, user := range slices.Sorted(maps.Keys(names)) {
		if user < fromUser {
			continue
		}
		if user > fromUser {
			after = ""
		}
		room := paging.Size() - len(page.Items)
		ratings, err := s.Store.Ratings(ctx, team.ID, user, store.Span{After: after, Limit: room})
		if err != nil {
			return page, err
		}
		for _, rating := range ratings {
			if rating.Thumb != domain.Withdrawn {
				page.Items = append(page.Items, wire.EntryOf(names[user], rating))
			}
		}
		if len(ratings) == room {
			page.Next = user + "." + ratings[room-1].Alert.ID
			break
		}
	}
	return page, nil
}
