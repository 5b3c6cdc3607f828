package train

import (
	"maps"
	"time"

	"feedme/shared/domain"
)

var errTooManyVoters = domain.ErrInvalid.Errorf("an alert takes the votes of at most %d voters", domain.MaxVoters)

// isVote reports whether a request is one thumb among several, and so does not simply replace the previous rating.
// An open is never a vote.
func isVote(request domain.ThumbRequest, previous domain.Rating) bool {
	return !request.Implicit && (request.Voter != domain.Self || previous.Votes != nil)
}

// withVote returns a rating's votes with a request's vote among them. It returns nil if the same voter has a later vote.
func withVote(previous domain.Rating, request domain.ThumbRequest) (domain.Votes, error) {
	votes := domain.Votes{}
	maps.Copy(votes, previous.AllVotes())
	earlier, hasVoted := votes[request.Voter]
	if request.At.Before(earlier.At) {
		return nil, nil
	}
	if !hasVoted && request.Voter != domain.Self && len(votes) >= domain.MaxVoters {
		return nil, errTooManyVoters
	}
	votes[request.Voter] = domain.Vote{Thumb: request.Thumb, At: request.At}
	return votes, nil
}

// asOutcome turns a vote into the request for the rating that all the votes give.
func asOutcome(request domain.ThumbRequest, outcome domain.Thumb, previous domain.Rating) domain.ThumbRequest {
	if request.Thumb != outcome {
		request.Feedback = domain.Feedback{} // it explains a thumb that lost
	}
	request.Thumb = outcome
	// The votes are ordered voter by voter. Whichever of them is cast last, its outcome replaces the one before.
	if !request.At.After(previous.At) {
		request.At = previous.At.Add(time.Nanosecond)
	}
	return request
}
