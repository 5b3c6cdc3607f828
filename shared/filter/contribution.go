package filter

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

// contributionBuilder works out what one rating adds to the tallies.
type contributionBuilder struct {
	rating  *domain.Rating
	tallies domain.Tallies
	// update is the rating's effect on the relevance model's prediction, which each weight takes a part of.
	update       logistic.Update
	contribution domain.Contribution
}

// contribution works out what the rating adds. A rating of a private alert adds to the user's private counters alone,
// and any other is worked out without those, so that they never reach the team.
func (v *Vote) contribution(r *domain.Rating, tallies domain.Tallies) domain.Contribution {
	var context domain.Context
	var topics []string
	if !r.Alert.Private {
		topics = slices.Concat(v.Topics, r.Feedback.Topics)
		slices.Sort(topics)
		topics = slices.Compact(topics)
		if r.Assessment != nil {
			context = r.Assessment.Context
		}
	}
	self := v.item().selfTally()
	features := tally.FeaturesFor(r.User, tallies, v.TallyNames())
	features[self] = tally.FeatureOf(tallies[self]) // it has the teammates' residuals
	scorer := v.item().Weigh(Team{Tallies: tallies, Features: features})
	prediction := scorer.relevance(r.User, context, topics, r.Alert.Private).prediction
	b := contributionBuilder{
		rating:       r,
		tallies:      tallies,
		update:       prediction.Observe(likingOutcome(r)),
		contribution: domain.Contribution{Other: domain.Tallies{}},
	}

	b.addFeature(tally.Totals, baseVariances)
	for i, f := range scorer.item.Features() {
		if v.mayCount(f.Name) {
			b.addFeature(f.Name, scorer.features[i].variances)
		}
	}
	userTally := tally.OfUser(r.User)
	for _, topic := range topicOwners(topics) {
		tally.AddSums(b.contribution.Other, userTally, topic, b.step(topic, userTally, topicVariance))
	}
	for _, bucket := range tally.Buckets(context) {
		b.addBucket(*bucket, tally.Totals, contextVariances.team)
		b.addBucket(*bucket, userTally, contextVariances.own)
	}
	if !r.Alert.Private && self != "" && v.mayCount(self) {
		b.addResidual(self, likingOutcome(r)-logistic.Sigmoid(prediction.LogOdds()), scorer.peers(r.User))
	}
	return b.contribution
}

// mayCount keeps a changed rating to the features of the one that it replaces. A later release may extract others,
// and both sets together would not fit one transaction.
func (v *Vote) mayCount(name string) bool {
	if v.Previous == nil || len(v.Previous.Contribution.Steps) == 0 {
		return true
	}
	return slices.ContainsFunc(v.Previous.Contribution.Steps, func(s domain.Step) bool { return s.Tally == name })
}

// step is what the rating adds to the sums of one owner's weight in the named tally.
func (b *contributionBuilder) step(owner tally.Owner, name string, variance float64) logistic.Sums {
	return b.update.Step(owner.Sums(b.tallies[name]).Term(variance, 1))
}

func (b *contributionBuilder) addFeature(name string, v variances) {
	step := domain.Step{Tally: name}
	if b.rating.Alert.Private {
		step.Own = tally.Fixed(b.step(tally.Private(b.rating.User), name, v.own))
	} else {
		step.Own = tally.Fixed(b.step(tally.Member(b.rating.User), name, v.own))
		step.Team = tally.Fixed(b.step(tally.Team, name, v.team))
	}
	b.contribution.Steps = append(b.contribution.Steps, step)
}

func (b *contributionBuilder) addBucket(bucket tally.Owner, name string, variance float64) {
	tally.AddThumb(b.contribution.Other, name, bucket, b.rating.Thumb)
	tally.AddSums(b.contribution.Other, name, bucket, b.step(bucket, name, variance))
}

// addResidual leaves the user's residual for later raters of the alert, and learns how well it goes with those of
// the earlier ones.
func (b *contributionBuilder) addResidual(selfTally string, residual float64, earlier []peer) {
	tally.AddResidual(b.contribution.Other, selfTally, b.rating.User, residual)
	for _, p := range earlier {
		agreement := logistic.Sums{Pull: residual * p.residual, Precision: p.residual * p.residual}
		tally.AddSums(b.contribution.Other, tally.OfUser(b.rating.User), tally.Member(p.id), agreement)
	}
}
