package filter

import (
	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// Similarity and the Gaussian each give calibrated log odds, and the score is a weighted mean of the two. The
// counts behind the Gaussian need hundreds of ratings, so similarity starts with nearly all the weight. It cedes
// as much as the other evidence proves to be worth: first in the team, then for the user.
const (
	newTeamTasteShare = 0.9
	// The spreads say how far the team's share may be from that, and a user's from the team's.
	teamShareSpread = 0.3
	userShareSpread = 0.15
)

// blend is the log odds of a like. Similarity may be absent.
func blend(similarity float64, others combination, tasteShare float64) float64 {
	if !present(similarity) {
		return others.logOdds
	}
	// Teammates' thumbs on this very alert tell what no text can, so they count in full on both sides.
	similarity += others.parts[formPeers]
	return tasteShare*similarity + (1-tasteShare)*others.logOdds
}

func teamTasteShare(model domain.TeamModel) float64 {
	if model.TasteShare == nil {
		return newTeamTasteShare
	}
	return *model.TasteShare
}

// fitTasteShare finds the share that best foretells some ratings. Similarity must return log odds that were
// worked out without the rating, or absent.
func fitTasteShare(
	ratings []*domain.Rating, similarity func(*domain.Rating) float64, c *combiner, prior logistic.Prior,
) (float64, error) {
	var inputs [][]float64
	var outcomes []float64
	for _, r := range ratings {
		if !hasEvidence(r.Assessment) || !present(similarity(r)) {
			continue
		}
		others, err := c.combine(unpack(r.Assessment))
		if err != nil {
			return 0, err
		}
		inputs = append(inputs, []float64{others.logOdds, blend(similarity(r), others, 1) - others.logOdds})
		outcomes = append(outcomes, thumbOutcome(r))
	}
	fixedAtOne := logistic.Prior{Mean: 1, Spread: 1e-3}
	weights := logistic.Fit(inputs, outcomes, []logistic.Prior{fixedAtOne, prior})
	return min(max(weights[1], minShare), 1-minShare), nil
}

// minShare leaves each side some say, however well the other has done: examples, or a teammate's ratings, may come.
const minShare = 0.1
