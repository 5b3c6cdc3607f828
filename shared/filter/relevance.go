package filter

import (
	"math"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/internal/text"
)

// scale has the prior variances of a feature's team weight and personal weight, in log odds.
type scale struct{ team, own float64 }

var (
	baseScale  = scale{1, 1}
	selfScale  = scale{0.5, 0}
	metaScale  = scale{0.3, 0.5}
	titleScale = scale{0.1, 0.1}
	bodyScale  = scale{0.05, 0.05}
	// Each bucket of a contextual attribute has these, and each topic a personal weight.
	contextScale = scale{0.05, 0.05}
	topicScale   = 0.3
)

// maxTopics is how many topics of an alert are learned.
const maxTopics = 8

func scalesOf(set *feature.Set) []scale {
	scales := make([]scale, len(set.Features))
	for i, f := range set.Features {
		switch {
		case f.Kind == feature.Self, f.Kind == feature.Link:
			scales[i] = selfScale
		case f.Kind != feature.Word:
			scales[i] = metaScale
		case i < set.Title:
			scales[i] = titleScale
		default:
			scales[i] = bodyScale
		}
	}
	return scales
}

// relevance is the logistic regression for one user: every feature has a team weight, a personal
// weight, and another for private alerts.
type relevance struct {
	logistic.Prediction
	// base is the part of the mean that is the same for all alerts, and terms has each feature's.
	base  float64
	terms []float64
}

func (s *Sheet) relevance(user string, context domain.Context, topics []string, withPrivate bool) relevance {
	r := relevance{terms: make([]float64, len(s.lines))}
	owners, mine := append(make([]owner, 0, 2), ownerOf(user)), s.tallies[userTally(user)]
	if withPrivate {
		owners = append(owners, privateOwner(user))
	}
	r.base = r.Add(everyone.sums(s.totals).Term(baseScale.team, 1))
	for _, o := range owners {
		r.base += r.Add(o.sums(s.totals).Term(baseScale.own, 1))
	}
	for i := range s.lines {
		l := &s.lines[i]
		r.terms[i] = r.Add(l.team)
		for _, o := range owners {
			r.terms[i] += r.Add(o.sums(l.tally).Term(l.scale.own, 1))
		}
	}
	for o := range contextOwners(context) {
		r.Add(o.sums(s.totals).Term(contextScale.team, 1))
		r.Add(o.sums(mine).Term(contextScale.own, 1))
	}
	for _, o := range topicOwners(topics) {
		r.Add(o.sums(mine).Term(topicScale, 1))
	}
	return r
}

// topicOwners own the topics' weights in a user's tally. Hashing bounds its size.
func topicOwners(topics []string) []owner {
	var owners []owner
	for _, topic := range topics[:min(len(topics), maxTopics)] {
		owners = append(owners, ownerOf("T"+domain.HashID(2, text.Fold(topic))))
	}
	return owners
}

func fixedSums(s logistic.Sums) [2]int32 {
	if math.IsNaN(s.Pull + s.Precision) {
		return [2]int32{}
	}
	return [2]int32{fixed(s.Pull), fixed(s.Precision)}
}
