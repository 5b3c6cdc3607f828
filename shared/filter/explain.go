package filter

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
)

const (
	maxFactors = 3
	minFactor  = 0.02 // log odds; less is not worth a reader's time
)

// breakdown shares a judge's log odds out among the forms of evidence, and again among the alert's features.
type breakdown struct {
	byForm evidence
	// byFeature has the weights of the item's features, in the order of feature.Set.At.
	byFeature []float64
}

// explain gives an outcome its strongest factors and its reason.
func (s *Scorer) explain(out *Outcome, by domain.Decider, scored scored, r Reader) {
	side := 1.0
	if scored.isUnderThreshold() {
		side = -1
	}
	parts := s.breakDown(scored, r)
	a := &out.Assessment
	a.Features = strongest(parts.byFeature, side, func(i int) string { return s.featureLabel(i, r.Model.Taste) })
	byForm := parts.byForm // a copy, since the reason needs them all
	a.Forms = strongest(byForm[:], side, func(i int) string { return s.formLabel(i, r.ID) })

	words := reasonWriter{item: s.item, reader: r, assessment: a, findings: scored.findings, parts: parts, side: side}
	words.doubt = scored.doubt
	out.Reason = domain.Reason{By: by, Text: words.write(by)}
}

// featureLabel names a feature for a reason. It is empty for a word that would tell a reader nothing. The taste may be nil.
func (s *Scorer) featureLabel(place int, t *domain.Taste) string {
	if t == nil {
		t = &domain.Taste{}
	}
	familiar := func(key uint32) bool {
		_, known := t.Words[key]
		return known
	}
	if s.item.features.MayBeStopWord(place, t.StopWords, familiar) {
		return ""
	}
	return s.item.features.At(place).Label()
}

// formLabel names a form for a reason. The name says whose ratings are behind it: for a user who has rated nothing,
// "your ratings" are really the team's.
func (s *Scorer) formLabel(form int, user string) string {
	own := s.all.Member(user)
	hasRated := own.Counts().Total() > 0
	teammatesHaveRated := s.all.Team.Counts.Total() > own.Public.Counts.Total()
	switch {
	case !hasRated && form == formPNB:
		return forms[formNB].label
	case !hasRated && form == formHabit:
		return "the team's share of likes"
	case !teammatesHaveRated && (form == formNB || form == formCNB):
		return forms[formPNB].label
	default:
		return forms[form].label
	}
}

func (s *Scorer) breakDown(scored scored, r Reader) breakdown {
	f := scored.findings
	var b breakdown
	switch judge := s.team.Judge; {
	case judge == domain.JudgeNB:
		b.byForm[formNB] = f.nb.logOdds
		b.byFeature = f.nb.terms
	case judge == domain.JudgePNB, judge == domain.JudgeCNB && !present(f.evidence[formCNB]):
		b.byForm[formPNB] = f.pnb.logOdds
		b.byFeature = f.pnb.terms
	case judge == domain.JudgeCNB:
		b.byForm[formCNB] = f.cnbLogOdds // a kernel's output does not divide among features
	default:
		b = s.breakDownBlend(scored, r)
	}
	return b
}

func (s *Scorer) breakDownBlend(scored scored, r Reader) breakdown {
	f := scored.findings
	b := breakdown{byFeature: make([]float64, s.item.features.Len())}

	// In the Gaussian a feature acts through three forms, each of which scales the sum of its terms.
	othersShare := 1 - scored.blend.tasteShare
	weights := scored.others.weights
	relevanceGain := weights[formRelevance] * f.relevance.prediction.Damping()
	nbGain := weights[formNB] * squashing(f.nb.logOdds)
	pnbGain := weights[formPNB] * squashing(f.pnb.logOdds)
	for i := range s.features {
		term := relevanceGain*f.relevance.terms[i] + nbGain*f.nb.terms[i] + pnbGain*f.pnb.terms[i]
		b.byFeature[i] = othersShare * term
	}
	for form, part := range scored.others.parts {
		b.byForm[form] = othersShare * part
	}
	if scored.blend.tasteShare == 0 {
		return b
	}

	b.byForm[formPeers] += scored.blend.rescue(&f.evidence)
	b.byForm[formSimilarity] = scored.blend.tasteShare * f.opinion.Likeness
	for _, form := range statedForms {
		if present(f.evidence[form]) {
			b.byForm[form] += scored.blend.tasteShare * r.Model.Taste.StatedWeight * forms[form].weight * f.evidence[form]
		}
	}
	floats.AddScaled(b.byFeature, scored.blend.tasteShare, f.opinion.Terms)
	return b
}

// squashing is the factor by which squash shrinks these log odds.
func squashing(logOdds float64) float64 {
	if logOdds == 0 {
		return 1
	}
	return squash(logOdds) / logOdds
}

// strongest lists the largest weights that have a label, each label once. The largest on the verdict's side comes
// first, if there is one. Side is 1 for an alert that passes and -1 for one that does not. It sets each weight
// that it has looked at to zero.
func strongest(weights []float64, side float64, label func(int) string) []domain.Factor {
	var factors []domain.Factor
	for len(factors) < maxFactors {
		next := -1
		if len(factors) == 0 {
			next = largest(weights, side)
		}
		if next < 0 {
			next = largest(weights, eitherSide)
		}
		if next < 0 {
			break
		}
		name := label(next)
		if name != "" && !slices.ContainsFunc(factors, func(f domain.Factor) bool { return f.Name == name }) {
			factors = append(factors, domain.Factor{Name: name, Weight: roundWeight(weights[next])})
		}
		weights[next] = 0
	}
	return factors
}

const eitherSide = 0

// largest returns the place of the largest weight on a side, or -1 if none exceeds minFactor.
func largest(weights []float64, side float64) int {
	place, most := -1, minFactor
	for i, weight := range weights {
		size := math.Abs(weight)
		if size > most && weight*side >= 0 {
			place = i
			most = size
		}
	}
	return place
}

// roundWeight keeps the precision that a reader is shown, so that a weight is stored in two bytes and not four.
func roundWeight(weight float64) float32 { return float32(math.Round(weight*128) / 128) }
