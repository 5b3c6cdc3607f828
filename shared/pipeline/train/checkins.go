package train

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/store"
)

// wasInCheckIn reports whether a check-in has shown a decision's alert.
func (s *Step) wasInCheckIn(ctx context.Context, user domain.User, decision domain.Decision) (bool, error) {
	if !decision.HeldByModel() {
		return false, nil
	}
	checkIns, err := s.Store.CheckInsOf(ctx, user, store.Span{From: decision.Alert})
	shows := func(c domain.CheckIn) bool { return slices.Contains(c.Shown(), decision.Alert) }
	return slices.ContainsFunc(checkIns, shows), err
}

// queuedThumbLead is the time by which a thumb that is still in a queue may be older than a "none of these", and yet
// replace it.
const queuedThumbLead = 10 * time.Minute

// ifUnrated returns a request that is to give way to thumbs, and reports whether there is none in its way.
//
// In a channel only the voter's own thumb is in the way, since each reader has a vote. For a person any is: they may
// have pressed a Slack button before, whose vote the thumb of a link would outrank.
func ifUnrated(request domain.ThumbRequest, previous domain.Rating, user domain.User) (domain.ThumbRequest, bool) {
	own, hasVoted := previous.AllVotes()[request.Voter]
	if own.Thumb != domain.Withdrawn || !user.Channel && checkin.HasThumb(previous) {
		return request, false
	}
	if !hasVoted && !previous.Implicit {
		request.At = request.At.Add(-queuedThumbLead)
	}
	return request, true
}
