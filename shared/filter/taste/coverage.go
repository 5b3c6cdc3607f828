package taste

import (
	"cmp"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

// The calibration vouches only for alerts that are like the rated ones. A new source, language or subject may score
// low merely for being new, so such an alert is held on a smaller share of the budget.

// A channel is here one source in one kind of language. channelRatings is how many ratings cover one in full, counting
// the alert in hand as one.
const channelRatings = 4

// familiarity takes a document with its dislikedNearness, and gives a value from 0 to 1.
func familiarity(t *domain.Taste, d *Document, nearness float64) float64 {
	familiarity := 1.0
	if usual := t.Coverage.UsualChannel; usual > 0 {
		familiarity *= min(channelCoverage(t.Coverage.Channels[d.channel])/usual, 1)
	}
	if usual := t.Coverage.UsualNearness; usual > 0 && d.Vector != nil {
		share := min(nearness/usual, 1)
		familiarity *= share * share
	}
	return familiarity
}

// channelCoverage says how well some other ratings of its channel cover an alert, from above 0 to 1.
func channelCoverage(others int) float64 { return min(float64(others+1)/channelRatings, 1) }

// dislikedNearness is the cosine of a centred vector with the nearest disliked exemplar, or 0 if all point away from it.
// If the vector is that of an exemplar itself, that one is passed over.
func dislikedNearness(t *domain.Taste, centred meaning.Vector, itself *domain.Exemplar) float64 {
	eligible := func(e *domain.Exemplar) bool { return e.Origin == domain.Disliked && e != itself }
	_, nearness := nearestTo(t, centred, eligible)
	return nearness
}

// coverage measures what is usual. For someone who follows hundreds of feeds an unrated one is usual, and the
// calibration has allowed for that.
func (r *Result) coverage(exemplarOf map[int]int) domain.Coverage {
	k := r.kernel
	c := domain.Coverage{Channels: map[uint32]int{}}
	for _, i := range k.rated {
		c.Channels[k.entries[i].Document.channel]++
	}
	for _, i := range k.rated {
		others := c.Channels[k.entries[i].Document.channel] - 1
		c.UsualChannel += channelCoverage(others) / float64(len(k.rated))
	}

	lowestFirst := slices.Clone(k.stream)
	slices.SortStableFunc(lowestFirst, func(a, b int) int { return cmp.Compare(r.LogOdds[a], r.LogOdds[b]) })
	var nearness []float64
	for _, i := range lowestFirst[:len(lowestFirst)/2] {
		var itself *domain.Exemplar
		if place, kept := exemplarOf[i]; kept {
			itself = &r.Taste.Exemplars[place]
		}
		if d := k.entries[i].Document; d.Vector != nil {
			nearness = append(nearness, dislikedNearness(r.Taste, d.centredVector(r.Taste), itself))
		}
	}
	if len(nearness) >= minToScale {
		slices.Sort(nearness) // the lower quartile, so that most ordinary alerts get the whole budget
		c.UsualNearness = nearness[len(nearness)/4]
	}
	return c
}
