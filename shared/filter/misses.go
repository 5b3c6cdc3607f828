package filter

import (
	"gonum.org/v1/gonum/mathext"

	"feedme/shared/domain"
)

const (
	// SpotChecksNeeded is how many rated spot checks it takes to say anything of the misses.
	SpotChecksNeeded = 10
	// maxMeasuredWidth is the widest interval beside which a single figure is worth stating.
	maxMeasuredWidth = 0.15
)

// Misses is what a user's ratings show of the wanted alerts that the model held.
type Misses struct {
	// SpotChecks counts the thumbs given to alerts that were drawn by chance from under the threshold.
	SpotChecks domain.Count
	// HeldAndLiked counts the alerts that the model held, and that the user found and liked.
	HeldAndLiked int
	// Estimate is nil until there are SpotChecksNeeded. Its Rate is for users to see only once it is Measured.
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

// drawWeight reports whether a rated alert was drawn by chance from those under the threshold. If so, it returns how
// many times less likely the alert was to be drawn than it would have been in an even draw.
//
// This is the one place that says which ratings measure the misses. Those of held alerts that the user went looking
// for do not, since people look for what they like.
func drawWeight(r *domain.Rating) (weight float64, drawn bool) {
	isSpotCheck := r.Sampled && r.Assessment.Chance < 1
	return 1, isSpotCheck
}

// MeasureMisses takes a user's latest ratings and their stream.
//
// The share of the drawn alerts that is liked is that of the held alerts too. Only thumbs count: a spot check that
// was never rated says nothing, and one that was merely opened would not have been counted had it been passed over.
func MeasureMisses(latest []domain.Rating, stream []domain.Decision) Misses {
	var m Misses
	var sample weightedSample
	var passed domain.Count
	heldAndLiked := map[string]bool{}
	for _, r := range withoutWithdrawn(latest) {
		if r.Assessment == nil || r.Implicit {
			continue
		}
		if weight, drawn := drawWeight(r); drawn {
			m.SpotChecks = withThumb(m.SpotChecks, r.Thumb)
			sample.add(weight, r.Thumb)
		} else if r.Sampled {
			passed = withThumb(passed, r.Thumb)
		}
		if wasHeld(r) && r.Thumb == domain.Up {
			heldAndLiked[r.Alert.ID] = true
		}
	}
	m.HeldAndLiked = len(heldAndLiked)

	v := volumesOf(stream, heldAndLiked)
	if m.SpotChecks.Total() < SpotChecksNeeded || v.held+v.passed == 0 {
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
	share, low, high := sample.likedShare()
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

func (s *weightedSample) add(weight float64, thumb domain.Thumb) {
	s.weights += weight
	s.squaredWeights += weight * weight
	if thumb == domain.Up {
		s.likedWeights += weight
	}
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
