package filter

import (
	"cmp"
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/taste"
)

const (
	maxFactors = 3
	minFactor  = 0.02 // log odds; less is not worth a reader's time
)

// breakdown shares a judge's log odds out among the forms of evidence, and again among the alert's features.
type breakdown struct {
	byForm evidence
	// byFeature has a weight for each of features. Those begin with the item's.
	byFeature []float64
	features  []feature.Feature
}

// explain gives an outcome its strongest factors and its reason.
func (s *Scorer) explain(out *Outcome, by domain.Decider, scored scored, r Reader) {
	side := 1.0
	if scored.isUnderThreshold() {
		side = -1
	}
	parts := s.breakDown(scored, r)
	hasRated := scored.findings.ownRatings.Total() > 0
	a := &out.Assessment
	a.Features = strongest(parts.byFeature, side, func(i int) string { return parts.features[i].Label() })
	a.Forms = strongest(parts.byForm[:], side, func(i int) string { return formLabel(i, hasRated) })

	words := reasonWriter{item: s.item, reader: r, assessment: a, findings: scored.findings, parts: parts, side: side}
	out.Reason = domain.Reason{By: by, Text: words.write(by)}
}

// formLabel names a form for a reader. For one who has rated nothing, the personal forms come from the team.
func formLabel(form int, hasRated bool) string {
	switch {
	case hasRated:
	case form == formPNB:
		return forms[formNB].label
	case form == formHabit:
		return "the team's share of likes"
	}
	return forms[form].label
}

func (s *Scorer) breakDown(scored scored, r Reader) breakdown {
	f := scored.findings
	b := breakdown{features: s.item.Features()}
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
	b := breakdown{byFeature: make([]float64, len(s.features)), features: slices.Clip(s.item.Features())}

	// In the Gaussian a feature acts through three forms, each of which scales the sum of its terms.
	othersShare := 1 - scored.tasteShare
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
	if scored.tasteShare == 0 {
		return b
	}

	b.byForm[formPeers] = scored.others.parts[formPeers]
	b.byForm[formSimilarity] = scored.tasteShare * f.opinion.Likeness
	for _, form := range statedForms {
		if present(f.evidence[form]) {
			b.byForm[form] += scored.tasteShare * r.Model.Taste.StatedWeight * forms[form].weight * f.evidence[form]
		}
	}
	b.addTerms(f.opinion.Terms, scored.tasteShare, s.item.features.SummaryTerms)
	return b
}

// addTerms adds similarity's terms. It reads the whole summary, so it may have some for words that are not counted.
func (b *breakdown) addTerms(terms map[uint32]float64, share float64, summary []feature.Term) {
	added := make(map[uint32]bool, len(terms))
	for i, f := range b.features {
		key := taste.Key(f)
		b.byFeature[i] += share * terms[key]
		added[key] = true
	}
	for _, word := range summary {
		key := feature.Hash(word.Stem)
		if weight := share * terms[key]; math.Abs(weight) >= minFactor && !added[key] {
			b.features = append(b.features, feature.Feature{Kind: feature.Word, Value: word.Word})
			b.byFeature = append(b.byFeature, weight)
			added[key] = true
		}
	}
}

// squashing is the factor by which squash shrinks these log odds.
func squashing(logOdds float64) float64 {
	if logOdds == 0 {
		return 1
	}
	return squash(logOdds) / logOdds
}

// strongest lists the largest weights, each label once. The largest on the verdict's side comes first, if there is
// one. Side is 1 for an alert that passes and -1 for one that does not.
func strongest(weights []float64, side float64, label func(int) string) []domain.Factor {
	var order []int
	for i, weight := range weights {
		if math.Abs(weight) >= minFactor {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(math.Abs(weights[b]), math.Abs(weights[a])), a-b)
	})
	if leader := slices.IndexFunc(order, func(i int) bool { return weights[i]*side > 0 }); leader > 0 {
		order = slices.Insert(order, 0, order[leader]) // its second appearance is dropped as a repeated label
	}

	var factors []domain.Factor
	for _, i := range order {
		name := label(i)
		if !slices.ContainsFunc(factors, func(f domain.Factor) bool { return f.Name == name }) {
			factors = append(factors, domain.Factor{Name: name, Weight: roundWeight(weights[i])})
		}
		if len(factors) == maxFactors {
			break
		}
	}
	return factors
}

// roundWeight keeps the precision that a reader is shown, so that a weight is stored in two bytes and not four.
func roundWeight(weight float64) float32 { return float32(math.Round(weight*128) / 128) }
