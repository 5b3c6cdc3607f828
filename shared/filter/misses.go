package filter

import (
	"gonum.org/v1/gonum/mathext"

	"feedme/shared/domain"
)

// SpotChecksNeeded is how many rated spot checks it takes to measure the misses.
const SpotChecksNeeded = 10

// Misses is what a user's ratings show of the wanted alerts that the model held.
type Misses struct {
	// SpotChecks counts the thumbs given to spot checks.
	SpotChecks domain.Count
	// HeldAndLiked counts the alerts that the model held, and that the user found and liked.
	HeldAndLiked int
	// Measured is nil until there are enough rated spot checks.
	Measured *MissRate
}

// MissRate is the share of the wanted alerts that the model held, with a 95% interval.
type MissRate struct {
	Rate, Low, High float64
}

// MeasureMisses takes a user's latest ratings and their stream.
//
// Spot checks are a random sample of the alerts under the threshold, so the share of them that is liked is that of
// the held alerts too. Only thumbs count: a spot check that was never rated says nothing, and one that was merely
// opened would not have been counted had it been passed over.
func MeasureMisses(latest []domain.Rating, stream []domain.Decision) Misses {
	var m Misses
	var passed domain.Count
	heldAndLiked := map[string]bool{}
	for _, r := range standing(latest) {
		switch {
		case r.Assessment == nil || r.Implicit:
		case r.Sampled && r.Assessment.Chance < 1:
			m.SpotChecks = withThumb(m.SpotChecks, r.Thumb)
		case r.Sampled:
			passed = withThumb(passed, r.Thumb)
		case r.Assessment.Chance < 1 && r.Thumb == domain.Up:
			heldAndLiked[r.Alert.ID] = true
		}
	}
	m.HeldAndLiked = len(heldAndLiked)
	if m.SpotChecks.Total() < SpotChecksNeeded {
		return m
	}

	v := volumesOf(stream, heldAndLiked)
	if v.held+v.passed == 0 {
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
	low, high := clopperPearson(m.SpotChecks)
	share := float64(m.SpotChecks.Up) / float64(m.SpotChecks.Total())
	m.Measured = &MissRate{Rate: missed(share), Low: missed(low), High: missed(high)}
	return m
}

func withThumb(count domain.Count, thumb domain.Thumb) domain.Count {
	if thumb == domain.Up {
		count.Up++
	} else {
		count.Down++
	}
	return count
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

// clopperPearson is the exact 95% interval on a share of likes. Spot checks are too few for an approximate one.
func clopperPearson(count domain.Count) (low, high float64) {
	up, down := float64(count.Up), float64(count.Down)
	low, high = 0, 1
	if up > 0 {
		low = mathext.InvRegIncBeta(up, down+1, 0.025)
	}
	if down > 0 {
		high = mathext.InvRegIncBeta(up+1, down, 0.975)
	}
	return low, high
}
