// Package logistic is Bayesian logistic regression, online and in batches.
package logistic

import "math"

// Sigmoid turns log odds into a probability.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Sums is all that examples have taught one weight: the natural parameters of a Gaussian. Examples
// only add to them, so they can be added in any order and taken back exactly.
type Sums struct{ Pull, Precision float64 }

// Term is one weight's part in a prediction: a Gaussian belief about the weight, and its input.
type Term struct{ Mean, Variance, Input float64 }

// Term joins the sums with a prior of mean zero.
func (s Sums) Term(priorVariance, input float64) Term {
	variance := 1 / (1/priorVariance + max(s.Precision, 0))
	return Term{s.Pull * variance, variance, input}
}

// Prediction is a Gaussian belief about the log odds.
type Prediction struct{ Mean, Variance float64 }

// Add takes a term into the prediction, and returns what it added to the mean.
func (p *Prediction) Add(t Term) float64 {
	p.Mean += t.Mean * t.Input
	p.Variance += t.Variance * t.Input * t.Input
	return t.Mean * t.Input
}

// Damping is the factor by which doubt draws the log odds towards even (MacKay's approximation).
func (p Prediction) Damping() float64 { return 1 / math.Sqrt(1+math.Pi*p.Variance/8) }

// LogOdds is the log odds of a like, allowing for doubt.
func (p Prediction) LogOdds() float64 { return p.Mean * p.Damping() }

// Update is an example's effect on the prediction's mean: the slope and the negated curvature
// of its log likelihood.
type Update struct{ slope, curvature float64 }

// Observe compares the prediction with an outcome from 0 to 1.
func (p Prediction) Observe(outcome float64) Update {
	damping := p.Damping()
	expected := Sigmoid(p.Mean * damping)
	information := expected * (1 - expected) * damping * damping
	// A Newton step, which unlike a gradient step cannot overshoot when doubt is large.
	shrink := 1 / (1 + information*p.Variance*damping*damping)
	return Update{(outcome - expected) * damping * shrink, information * shrink}
}

// Step is what the example adds to the sums of one of its terms (assumed-density filtering).
func (u Update) Step(t Term) Sums {
	curvature := u.curvature * t.Input * t.Input
	gain := 1 / max(1-curvature*t.Variance, 0.1)
	return Sums{(u.slope*t.Input + t.Mean*curvature) * gain, curvature * gain}
}
