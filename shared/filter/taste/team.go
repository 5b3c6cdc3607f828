package taste

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

// Teammates help as in Sen et al.'s CNB: each member's own model scores an alert, and a user's ratings say whose
// scores to follow. A member's model is one direction in meaning, so the followed directions are added to the user's
// weights at the fit, and deciding an alert costs the same in a team of any size.

const (
	// teammateWeight is what one teammate's opinion adds to the kernel, and teamWeight the most that all add together.
	teammateWeight = 0.2
	teamWeight     = 0.8
	// credibleRatings is the number of ratings at which a teammate's opinion counts half.
	credibleRatings = 30
)

// FitShared fits what a user's entries teach their teammates. It returns nil until they have both liked and disliked
// alerts of shared sources that have sentence vectors.
func FitShared(all []Entry) (*domain.SharedTaste, error) {
	isShared := func(e Entry) bool { return e.Alert != "" && !e.Private && e.Document.Vector != nil }
	rated := pick(all, placesOf(all, func(e Entry) bool { return isShared(e) && e.rated() }))
	unrated := pick(all, placesOf(all, func(e Entry) bool { return isShared(e) && !e.rated() }))
	if counts := countOrigins(rated); counts[domain.Liked] == 0 || counts[domain.Disliked] == 0 {
		return nil, nil
	}

	entries := slices.Concat(rated, unrated)
	stream := placesOf(entries, inStream)
	space := newMeaningSpace(entries, meanWeights(entries, stream))
	themes := newThemes(space.products, stream)
	regression, err := thumbsProblem(themes.likeness(len(rated)), rated, thumbNoise).Fit()
	if err != nil {
		return nil, fmt.Errorf("regressing %d thumbs for teammates: %w", len(rated), err)
	}
	direction := space.weights(themes.coefficients(regression.Weights), 1)
	shared := &domain.SharedTaste{Direction: meaning.Quantize(singlePrecision(direction))}
	for _, entry := range rated {
		shared.Rated = append(shared.Rated, feature.Hash(entry.Alert))
	}
	slices.Sort(shared.Rated)
	return shared, nil
}

// team is what teammates would make of a fit's entries.
type team struct {
	// directions has each teammate's, scaled for the kernel. Each entry has a row of opinions, with its score by
	// each direction.
	directions [][]float64
	opinions   [][]float64
}

// newTeam has no opinions without a space of meaning.
func newTeam(teammates []domain.SharedTaste, entries []Entry, stream []int, meanings *space) team {
	t := team{opinions: make([][]float64, len(entries))}
	if meanings == nil || len(teammates) == 0 {
		return t
	}
	credibility := make([]float64, len(teammates))
	for j, teammate := range teammates {
		credibility[j] = float64(len(teammate.Rated)) / float64(len(teammate.Rated)+credibleRatings)
	}
	weight := min(teammateWeight, teamWeight/floats.Dot(credibility, credibility))

	mean := singlePrecision(meanings.mean())
	centred := ofDocuments(entries, func(d *Document) []float64 { return d.centredDirection(mean) })
	for j, teammate := range teammates {
		direction := doublePrecision(meaning.Vector(teammate.Direction).Floats())
		if len(direction) != meaning.Dimensions {
			continue
		}
		scores := make([]float64, len(entries))
		for i, vector := range centred {
			if vector != nil {
				scores[i] = floats.Dot(direction, vector)
			}
		}
		// A taste that hardly tells this user's alerts apart is not magnified until it does.
		const leastSpread = 0.05
		scale := math.Sqrt(weight) * credibility[j] / max(scaleOf(pick(scores, stream)).Spread, leastSpread)
		floats.Scale(scale, direction)
		t.directions = append(t.directions, direction)
		for i, score := range scores {
			if bothRated(entries[i], teammate) {
				score = 0
			}
			t.opinions[i] = append(t.opinions[i], scale*score)
		}
	}
	return t
}

// bothRated reports whether a teammate has rated an entry that the user has. Their direction was then fitted to that very
// alert, and its score there would make it seem to foretell far more than it can.
func bothRated(entry Entry, teammate domain.SharedTaste) bool {
	if !entry.rated() {
		return false
	}
	_, found := slices.BinarySearch(teammate.Rated, feature.Hash(entry.Alert))
	return found
}

// addTo adds each teammate's direction to the weights of meaning, as far as a regression on the kernel follows it.
func (t team) addTo(meaningWeights, weights []float64) {
	for j, direction := range t.directions {
		followed := 0.0
		for i, weight := range weights {
			followed += weight * t.opinions[i][j]
		}
		floats.AddScaled(meaningWeights, followed, direction)
	}
}
