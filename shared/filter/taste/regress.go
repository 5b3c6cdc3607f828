package taste

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/ridge"
)

// The variances of the regression, on the scale of thumbs.
const (
	// thumbNoise is that of a thumb about its prediction, for someone who likes half of what they rate.
	thumbNoise = 1.2
	// exampleNoise is that of an example or a statement. It is higher, since neither was chosen among the user's alerts.
	exampleNoise = 3.0
	// interceptVariance is that of the level which a user's thumbs share.
	interceptVariance = 3.0
)

// regression is the fit of a user's judgements to the kernel.
//
// The kernel is centred on the stream, so an average alert scores zero. An example is a like that has no part in the
// intercept: all that it says is that it scores above that average. So examples teach without any dislike, and say
// nothing of how many alerts the user likes.
type regression struct {
	// judged has the places of the entries that were fitted, the rated ones first. problem and inverse are about those.
	judged  []int
	problem ridge.Problem
	inverse *mat.SymDense
	// noise is the variance of a thumb about its prediction.
	noise float64

	// weights has each entry's weight, and scores its score as if it were new.
	weights, scores []float64
}

func regress(k *kernel) (*regression, error) {
	examples := placesOf(k.entries, Entry.example)
	r := &regression{
		judged:  slices.Concat(k.rated, examples),
		noise:   thumbNoise,
		weights: make([]float64, len(k.entries)),
		scores:  make([]float64, len(k.entries)),
	}
	if len(r.judged) == 0 {
		return r, nil
	}

	var err error
	rated := pick(k.entries, k.rated)
	values := k.part(r.judged, r.judged)
	r.noise, err = likeliestNoise(values, rated)
	if err != nil {
		return nil, err
	}
	r.problem = thumbsProblem(values, rated, r.noise)
	for range examples {
		r.problem.Targets = append(r.problem.Targets, 1)
		r.problem.Noise = append(r.problem.Noise, exampleNoise)
		r.problem.Intercept = append(r.problem.Intercept, 0)
	}
	fit, err := r.problem.Fit()
	if err != nil {
		return nil, err
	}

	r.inverse = fit.Inverse
	for row, i := range r.judged {
		r.weights[i] = fit.Weights[row]
	}
	for i := range r.scores {
		r.scores[i] = floats.Dot(k.values.RawRowView(i), r.weights)
	}
	for row, i := range r.judged {
		r.scores[i] = fit.LeftOut[row]
	}
	return r, nil
}

// thumbsProblem is the regression of some rated entries, which are the first of the kernel's.
func thumbsProblem(kernel mat.Matrix, rated []Entry, noise float64) ridge.Problem {
	p := ridge.Problem{Kernel: kernel}
	intercept := interceptSpread(rated)
	for _, entry := range rated {
		p.Targets = append(p.Targets, entry.Liking)
		p.Noise = append(p.Noise, noise)
		p.Intercept = append(p.Intercept, intercept)
	}
	return p
}

// interceptSpread shrinks to zero as dislikes become few. The intercept would explain a run of likes all by itself,
// and they would teach nothing. Without it they count as examples do.
func interceptSpread(rated []Entry) float64 {
	const likesPerDislike = 3
	counts := countOrigins(rated)
	share := likesPerDislike * float64(counts[domain.Disliked]) / float64(max(counts[domain.Liked], 1))
	return math.Sqrt(interceptVariance) * min(share, 1)
}

// likeliestNoise finds how much of a user's thumbs is chance. A taste for one subject has little, and is best followed
// closely. A taste that the text hardly shows has much, and following it closely would learn accidents.
//
// The prior is log-normal about presumedNoise, with a standard deviation of 1.
func likeliestNoise(kernel mat.Matrix, rated []Entry) (float64, error) {
	presumed := presumedNoise(rated)
	const minToCompare = 5
	if len(rated) < minToCompare {
		return presumed, nil
	}
	likeliest, highest := presumed, math.Inf(-1)
	for _, factor := range []float64{0.25, 0.5, 1, 2, 4} {
		likelihood, err := thumbsProblem(kernel, rated, presumed*factor).LogLikelihood()
		if err != nil {
			return 0, err
		}
		prior := -math.Log(factor) * math.Log(factor) / 2
		if likelihood+prior > highest {
			likeliest, highest = presumed*factor, likelihood+prior
		}
	}
	return likeliest, nil
}

// presumedNoise is higher the more of the thumbs go one way, since each then tells less, as in a logistic regression.
func presumedNoise(rated []Entry) float64 {
	const imagined = 3 // likes, and as many dislikes
	liked := float64(countOrigins(rated)[domain.Liked]+imagined) / float64(len(rated)+2*imagined)
	return thumbNoise / (4 * liked * (1 - liked))
}
