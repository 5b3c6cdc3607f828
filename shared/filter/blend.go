package filter

import (
	"math"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// Similarity and the Gaussian each give calibrated log odds, and the score is a weighted mean of the two. The counts
// behind the Gaussian need hundreds of ratings, so similarity starts with all the weight. The Gaussian gets as much as
// it proves to be worth on the user's own ratings, so nothing that teammates rate can take a user's similarity away.
var tasteSharePrior = logistic.Prior{Mean: 1, Spread: 0.15}

const (
	// minTasteShare leaves similarity some weight however well the counts have done, since examples may come.
	minTasteShare = 0.1
	// halvingPeers is how many teammates' thumbs on an alert halve similarity's share. They tell what no text can, and
	// only the Gaussian weighs them.
	halvingPeers = 4
)

// blend is how one alert's log odds of a like are made up.
type blend struct {
	// similarity and others are the log odds that similarity and the Gaussian give.
	similarity, others float64
	// tasteShare is zero if similarity is absent.
	tasteShare float64
}

// newBlend takes similarity, which may be absent, the user's share for it, and how many teammates rated the alert.
func newBlend(similarity float64, others combination, tasteShare float64, peers int) blend {
	if !present(similarity) {
		return blend{others: others.logOdds}
	}
	return blend{
		similarity: similarity,
		others:     others.logOdds,
		tasteShare: tasteShare * textShare(peers),
	}
}

// textShare is how much of its say an alert's text keeps once some teammates have rated the alert.
func textShare(peers int) float64 { return halvingPeers / float64(halvingPeers+peers) }

func (b blend) logOdds() float64 { return b.tasteShare*b.similarity + (1-b.tasteShare)*b.others }

// rescue returns what to add to the log odds so that they are at least those that teammates' likes give by themselves.
// Similarity may be sure that an alert is noise, but it was as sure for the like-minded teammates who then liked it.
func (b blend) rescue(e *evidence) float64 {
	if b.tasteShare == 0 || !(e[formPeers] > 0) {
		return 0
	}
	p := min(peerLikelihood(e[formPeers]), maxThreshold)
	return max(math.Log(p/(1-p))-b.logOdds(), 0)
}

// fitTasteShare finds the share that best foretells a user's ratings, given each one's similarity without it.
func fitTasteShare(ratings []*domain.Rating, leftOut similarities, c *combiner) (float64, error) {
	var inputs [][]float64
	var outcomes []float64
	for _, r := range ratings {
		if !teachesWeights(r) || !present(leftOut.of(r.Alert.ID)) {
			continue
		}
		others, err := c.combine(unpack(r.Assessment))
		if err != nil {
			return 0, err
		}
		b := newBlend(leftOut.of(r.Alert.ID), others, 1, r.Assessment.Peers)
		inputs = append(inputs, []float64{b.others, b.logOdds() - b.others})
		outcomes = append(outcomes, thumbOutcome(r))
	}
	fixedAtOne := logistic.Prior{Mean: 1, Spread: 1e-3}
	weights := logistic.Fit(inputs, outcomes, []logistic.Prior{fixedAtOne, tasteSharePrior})
	return min(max(weights[1], minTasteShare), 1), nil
}

// teachesWeights reports whether a rating shows what each form of evidence is worth. One of a held alert does not:
// most are corrections, which people give only where the evidence was wrong.
func teachesWeights(r *domain.Rating) bool { return hasEvidence(r.Assessment) && !wasHeld(r) }
