package taste

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// The inputs of the calibration, a logistic regression from a rated alert's left-out score to its thumb.
const (
	levelInput = iota
	scoreInput
	statedInput
	// Someone who rates mostly likes, or mostly noise, changes the odds of all those ratings by one factor. So each
	// occasion has a level of its own, which keeps the slope true however people choose what to rate.
	deliveredInput
	soughtInput
	calibrationInputs
)

// calibrationPriors are what examples go by until there are ratings: about a third of the better alerts liked, and a
// modest power to tell which.
var calibrationPriors = [calibrationInputs]logistic.Prior{
	levelInput:     {Mean: -0.8, Spread: 0.8},
	scoreInput:     {Mean: 1.4, Spread: 0.8},
	statedInput:    {Mean: 1, Spread: 0.5},
	deliveredInput: {Mean: 0, Spread: 1},
	soughtInput:    {Mean: 0, Spread: 3},
}

const (
	// levelScore is the standardised score at which the level is the log odds. Likes lie around there, so a steep
	// slope needs no unusual level.
	levelScore = 1
	// minSlope keeps the order of the scores when, by chance, the first few ratings speak against it.
	minSlope = 0.1
	// minSquashedSpread is under the 0.75 that normally distributed scores have. It is reached when nearly all tie.
	minSquashedSpread = 0.6
)

// calibrate fits the line from scores to log odds, and gives every entry its log odds.
func (r *Result) calibrate(scores []float64) {
	t, k := r.Taste, r.kernel
	t.Raw = scaleOf(pick(scores, k.stream))
	squashed := make([]float64, len(scores))
	for i, score := range scores {
		squashed[i] = squash(t, score)
	}
	t.Squashed = scaleOf(pick(squashed, k.stream))
	t.Squashed.Spread = max(t.Squashed.Spread, minSquashedSpread)

	rated := k.calibratingRatings()
	deliveredShare := deliveredShareOf(pick(k.entries, rated))
	inputs := make([][]float64, len(rated))
	outcomes := make([]float64, len(rated))
	for row, i := range rated {
		inputs[row] = calibrationRow(k.entries[i], t.Squashed.Standardise(squashed[i]), deliveredShare)
		if k.entries[i].liked() {
			outcomes[row] = 1
		}
	}
	line := fitLine(inputs, outcomes)
	t.Slope = max(line[scoreInput], minSlope)
	t.Offset = line[levelInput] - t.Slope*levelScore
	t.StatedWeight = max(line[statedInput], 0)
	for i, score := range scores {
		r.LogOdds[i] = t.Offset + likeness(t, score) + t.StatedWeight*k.entries[i].Stated
	}
}

// calibratingRatings lists the rated entries that show how often alerts are liked.
//
// A user who has given examples and then only stars what they like is giving more examples. Taken as a sample, those
// stars would say that everything is liked, and nothing would be held any more.
func (k *kernel) calibratingRatings() []int {
	const starsPerDislike = 10
	counts := countOrigins(k.entries)
	onlyStars := counts[domain.Imported] > 0 && counts[domain.Liked] > starsPerDislike*counts[domain.Disliked]
	return placesOf(k.entries, func(e Entry) bool { return e.rated() && (!onlyStars || e.Occasion == Asked) })
}

// deliveredShareOf is the share of delivered alerts among the ratings that were not sought.
func deliveredShareOf(rated []Entry) float64 {
	counts := map[Occasion]int{}
	for _, entry := range rated {
		counts[entry.Occasion]++
	}
	return float64(counts[Delivered]) / float64(max(counts[Delivered]+counts[Asked], 1))
}

// calibrationRow returns an entry's inputs. The input for delivered alerts is centred on their share, so the level is
// the mean of the asked and the delivered ratings, whichever of them the user has.
func calibrationRow(e Entry, score, deliveredShare float64) []float64 {
	row := make([]float64, calibrationInputs)
	row[levelInput] = 1
	row[scoreInput] = score - levelScore
	row[statedInput] = e.Stated
	switch e.Occasion {
	case Asked:
		row[deliveredInput] = -deliveredShare
	case Delivered:
		row[deliveredInput] = 1 - deliveredShare
	case Sought:
		row[soughtInput] = 1
	}
	return row
}

// fitLine gives the priors of the level and the slope heavy tails, by widening each where the ratings pull hard against
// it. Otherwise alerts that are always disliked, such as a bot's, would keep a few percent each, and use up the budget.
func fitLine(inputs [][]float64, outcomes []float64) []float64 {
	const rounds = 4
	priors := slices.Clone(calibrationPriors[:])
	var line []float64
	for range rounds {
		line = logistic.Fit(inputs, outcomes, priors)
		for _, input := range []int{levelInput, scoreInput} {
			priors[input].Spread = max(priors[input].Spread, line[input]-priors[input].Mean)
		}
	}
	return line
}

// squash pulls in the tails of a score. A few alerts are far more like the user's likes than the rest, and a straight
// line through those would be too flat where the threshold lies.
func squash(t *domain.Taste, score float64) float64 { return math.Asinh(t.Raw.Standardise(score)) }

// likeness turns a score into log odds, without the offset.
func likeness(t *domain.Taste, score float64) float64 {
	return t.Slope * t.Squashed.Standardise(squash(t, score))
}

const (
	// minToScale is how many values it takes to measure a scale.
	minToScale = 5
	// minSpread is the least standard deviation that a score is divided by.
	minSpread = 0.03
)

// scaleOf measures some scores. Too few get a scale that leaves a typical score near zero.
func scaleOf(values []float64) domain.Scale {
	if len(values) < minToScale {
		return domain.Scale{Mean: 0, Spread: 0.3}
	}
	mean, spread := stat.PopMeanStdDev(values, nil)
	if !(spread > minSpread) { // rounding can make the variance of equal values negative
		spread = minSpread
	}
	return domain.Scale{Mean: mean, Spread: spread}
}
