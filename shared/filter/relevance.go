package filter

import (
	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

// variances are the prior variances of a feature's team weight and personal weight, in log odds.
type variances struct{ team, own float64 }

var (
	baseVariances     = variances{team: 1, own: 1}
	selfVariances     = variances{team: 0.5, own: 0}
	metadataVariances = variances{team: 0.3, own: 0.5}
	titleVariances    = variances{team: 0.1, own: 0.1}
	summaryVariances  = variances{team: 0.05, own: 0.05}
	contextVariances  = variances{team: 0.05, own: 0.05}
)

// topicVariance is that of a topic's weight, which is personal: topics are each user's own names.
const topicVariance = 0.3

// maxTopics is how many topics of an alert are learned.
const maxTopics = 8

// variancesOf returns those of a set's feature number i.
func variancesOf(set *feature.Set, i int) variances {
	switch kind := set.Features[i].Kind; {
	case kind == feature.Self, kind == feature.Link:
		return selfVariances
	case kind != feature.Word:
		return metadataVariances
	case i < set.Title:
		return titleVariances
	default:
		return summaryVariances
	}
}

// relevance is the online logistic regression's prediction for one user. Every feature has a team weight, a
// personal weight, and another that ratings of private alerts teach.
type relevance struct {
	prediction logistic.Prediction
	// base is the part of the prediction's mean that is the same for all alerts, and terms has each feature's.
	base  float64
	terms []float64
}

func (s *Scorer) relevance(user string, context domain.Context, topics []string, withPrivate bool) relevance {
	r := relevance{terms: make([]float64, len(s.features))}
	add := func(sums logistic.Sums, variance float64) float64 { return r.prediction.Add(sums.Term(variance, 1)) }
	addOwn := func(counted *tally.Feature, variance float64) float64 {
		own := counted.Member(user)
		added := add(own.Public.Sums, variance)
		if withPrivate {
			added += add(own.Private.Sums, variance)
		}
		return added
	}

	r.base = add(s.all.Team.Sums, baseVariances.team)
	r.base += addOwn(s.all, baseVariances.own)
	for i := range s.features {
		f := &s.features[i]
		r.terms[i] = r.prediction.Add(f.teamTerm)
		r.terms[i] += addOwn(f.tally, f.variances.own)
	}
	userTally := s.team.Tallies[tally.OfUser(user)]
	for _, bucket := range tally.Buckets(context) {
		add(bucket.Sums(s.totals), contextVariances.team)
		add(bucket.Sums(userTally), contextVariances.own)
	}
	for _, topic := range topicOwners(topics) {
		add(topic.Sums(userTally), topicVariance)
	}
	return r
}

func topicOwners(topics []string) []tally.Owner {
	var owners []tally.Owner
	for _, topic := range topics[:min(len(topics), maxTopics)] {
		owners = append(owners, tally.Topic(topic))
	}
	return owners
}
