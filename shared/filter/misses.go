package filter

import (
	"gonum.org/v1/gonum/mathext"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
)

const (
	// SpotChecksNeeded is how many answers, to spot checks or check-ins, it takes to say anything of the misses.
	SpotChecksNeeded = 10
	// maxMeasuredWidth is the widest interval beside which a single figure is worth stating.
	maxMeasuredWidth = 0.15
)

// Misses is what a user's ratings show of the wanted alerts that the model held.
type Misses struct {
	// SpotChecks counts the thumbs given to alerts that were drawn by chance from under the threshold.
	SpotChecks domain.Count
	// CheckIns counts the alerts of the check-ins that were answered. Down has all that were not liked.
	CheckIns domain.Count
	// HeldAndLiked counts the alerts that the model held, and that the user found and liked.
	HeldAndLiked int
	// Estimate is nil until there are SpotChecksNeeded answers. Its Rate is for users to see only once it is Measured.
	Estimate *MissRate
}

// MissRate is the share of the wanted alerts that the model held, with a 95% interval.
type MissRate struct {
	Rate, Low, High float64
}

// Measured returns the estimate if it is close enough for its rate to mean something, and otherwise nil.
func (m Misses) Measured() *MissRate {
	if m.Estimate == nil || m.Estimate.High-m.Estimate.Low > maxMeasuredWidth {
		return nil
	}
	return m.Estimate
}

// Answers is how many drawn alerts the estimate goes by.
func (m Misses) Answers() int64 { return m.SpotChecks.Total() + m.CheckIns.Total() }

// MeasureMisses takes a user's latest ratings, their stream, and what their check-ins show.
//
// Spot checks and check-ins are drawn by chance, so the share of them that is liked is that of the held alerts too.
// Held alerts that the user went looking for do not count, since people look for what they like.
func MeasureMisses(latest []domain.Rating, stream []domain.Decision, checkIns checkin.Sample) Misses {
	var m Misses
	var passed domain.Count
	heldAndLiked := map[string]bool{}
	for _, r := range withoutWithdrawn(latest) {
		switch {
		case r.Assessment == nil:
		case r.Implicit: // it would not have been counted had it been passed over
		case r.Sampled && r.Assessment.Chance < 1:
			m.SpotChecks = withThumb(m.SpotChecks, r.Thumb)
		case r.Sampled:
			passed = withThumb(passed, r.Thumb)
		case wasHeld(r) && r.Thumb == domain.Up:
			heldAndLiked[r.Alert.ID] = true
		}
	}
	m.HeldAndLiked = len(heldAndLiked)
	if m.SpotChecks.Down+passed.Down == 0 {
		m.SpotChecks = domain.Count{} // someone who rates only what they like has liked every spot check that they rated
	}
	for _, answer := range checkIns.Answers {
		if answer.Liked {
			m.CheckIns.Up++
		} else {
			m.CheckIns.Down++
		}
	}

	v := volumesOf(stream, heldAndLiked)
	if m.Answers() < SpotChecksNeeded || v.held+v.passed == 0 {
		return m
	}
	// People rate the best of what they are sent, and too many likes among it would hide the misses. So the lower
	// of their own share and the model's is taken.
	likesPassed := min(v.expectedLikes, v.passed*float64(passed.Up+1)/float64(passed.Total()+2))
	missed := func(likedShare float64) float64 {
		likesHeld := max(likedShare*v.held, v.heldAndLiked)
		if likesHeld == 0 {
			return 0
		}
		return likesHeld / (likesHeld + likedShare*v.spotChecks + likesPassed)
	}
	share, _, high := pooled(m.SpotChecks, checkIns.Answers, 1).likedShare()
	// The rate takes the unanswered check-ins to be like the answered ones. But some people answer only when they
	// like something, so the interval reaches down to their having had no like at all.
	_, low, _ := pooled(m.SpotChecks, checkIns.Answers, checkIns.Answered).likedShare()
	m.Estimate = &MissRate{Rate: missed(share), Low: missed(low), High: missed(high)}
	return m
}

// wasHeld reports whether the model had held an alert when the user rated it.
func wasHeld(r *domain.Rating) bool {
	return r.Assessment != nil && r.Assessment.Chance < 1 && !r.Sampled
}

func withThumb(count domain.Count, thumb domain.Thumb) domain.Count {
	if thumb == domain.Up {
		count.Up++
	} else {
		count.Down++
	}
	return count
}

// weightedSample sums the thumbs on alerts that were drawn with unequal chances.
type weightedSample struct {
	weights, squaredWeights, likedWeights float64
}

// pooled puts spot checks and the answers to check-ins in one sample. A like among the answers counts as likeWorth.
func pooled(spotChecks domain.Count, answers []checkin.Answer, likeWorth float64) weightedSample {
	size := float64(spotChecks.Total())
	s := weightedSample{weights: size, squaredWeights: size, likedWeights: float64(spotChecks.Up)}
	for _, answer := range answers {
		s.weights += answer.Weight
		s.squaredWeights += answer.Weight * answer.Weight
		if answer.Liked {
			s.likedWeights += answer.Weight * likeWorth
		}
	}
	return s
}

// likedShare estimates the share of likes among all that the sample was drawn from, with a 95% interval.
//
// The interval is Clopper and Pearson's, since samples are too small for an approximate one, on the size of an even
// sample that would tell as much (Kish's effective size). The share has half a like and half a dislike added
// (Jeffreys's prior), because a sample without a like does not show that there is none.
func (s weightedSample) likedShare() (share, low, high float64) {
	size := s.weights * s.weights / s.squaredWeights
	up := size * s.likedWeights / s.weights
	down := size - up
	low, high = 0, 1
	if up > 0 {
		low = mathext.InvRegIncBeta(up, down+1, 0.025)
	}
	if s.likedWeights < s.weights {
		high = mathext.InvRegIncBeta(up+1, down, 0.975)
	}
	return (up + 0.5) / (size + 1), low, high
}

// volumes counts what became of the new alerts of a stream.
type volumes struct {
	held, spotChecks, passed float64
	heldAndLiked             float64
	// expectedLikes is the sum of the probabilities of those that passed.
	expectedLikes float64
}

func volumesOf(stream []domain.Decision, heldAndLiked map[string]bool) volumes {
	var v volumes
	for _, d := range stream {
		switch {
		case d.Verdict == domain.Hold:
			v.held++
		case d.Reason.By == domain.BySpotCheck:
			v.spotChecks++
		case d.Verdict == domain.Deliver:
			v.passed++
			v.expectedLikes += float64(d.Assessment.Scores[combinedJudge])
		}
		if heldAndLiked[d.Alert] {
			v.heldAndLiked++
		}
	}
	return v
}
