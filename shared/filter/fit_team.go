package filter

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

const teamRatings = 4000

// TeamWindow is how many of each member's latest ratings FitTeam takes, given how many members have rated.
func TeamWindow(raters int) int { return max(1, teamRatings/max(2, raters)) }

// FitTeam fits the team's model to its members' latest ratings. Ratings of private alerts are left out.
func FitTeam(latest []domain.Rating, totals domain.Tally, now time.Time) (domain.TeamModel, error) {
	ratings := slices.DeleteFunc(withoutWithdrawn(latest), func(r *domain.Rating) bool { return r.Alert.Private })
	prior := fitPrior(ratings)
	model := domain.TeamModel{
		Fitted:            now,
		Ratings:           tally.TeamCount(totals).Total(),
		Alpha:             prior.Alpha,
		Beta:              prior.Beta,
		Readability:       fitReadability(ratings),
		PredictsNewcomers: predictsNewcomers(ratings),
	}
	if err := fitCombiner(&model, ratings); err != nil {
		return domain.TeamModel{}, fmt.Errorf("fitting the combiner: %w", err)
	}
	return model, nil
}

// fitPrior estimates the prior of naive Bayes from how often each feature was rated.
func fitPrior(ratings []*domain.Rating) bayes.Prior {
	occurrences := map[string]int{}
	for _, r := range ratings {
		for _, step := range r.Contribution.Steps {
			occurrences[step.Tally]++
		}
	}
	delete(occurrences, tally.Totals)
	return bayes.Estimate(slices.Collect(maps.Values(occurrences)), len(ratings))
}

// minAnswers is how many answers on readability it takes to learn from them.
const minAnswers = 10

func fitReadability(ratings []*domain.Rating) []float64 {
	var inputs [][]float64
	var outcomes []float64
	for _, r := range ratings {
		answer, answered := r.Feedback.Values[domain.Readable]
		if answered && r.Reading != nil && r.Reading.Words > 0 {
			inputs = append(inputs, surfaceMeasures(*r.Reading))
			outcomes = append(outcomes, min(max(answer, 0), 1))
		}
	}
	if len(outcomes) < minAnswers {
		return nil
	}
	priors := slices.Repeat([]logistic.Prior{{Mean: 0, Spread: 1}}, len(inputs[0]))
	return logistic.Fit(inputs, outcomes, priors)
}

// What it takes to trust a team's ratings for a member who has given none.
const (
	minNewcomers           = 3
	minNewcomerRatings     = 20
	minNewcomerCorrelation = 0.12
	// minStandardErrors is how far above zero the correlation must be. Chance gets there one time in fifteen.
	minStandardErrors = 1.5
)

// predictsNewcomers tests what teammates' ratings said of alerts, to members who had rated nothing, against the
// thumbs that those then gave. Tastes are alike in some teams and not in others, and only this tells which.
func predictsNewcomers(ratings []*domain.Rating) bool {
	var foretold, outcomes []float64
	newcomers := map[string]bool{}
	for _, r := range ratings {
		if r.Assessment != nil && r.Assessment.Newcomer {
			foretold = append(foretold, unpack(r.Assessment)[formRelevance])
			outcomes = append(outcomes, thumbOutcome(r))
			newcomers[r.User] = true
		}
	}
	if len(newcomers) < minNewcomers || len(outcomes) < minNewcomerRatings {
		return false
	}
	needed := max(minNewcomerCorrelation, minStandardErrors/math.Sqrt(float64(len(outcomes))))
	return stat.Correlation(foretold, outcomes, nil) >= needed
}
