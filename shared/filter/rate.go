package filter

import (
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// Thumb is a rating as a user gives it, with what is on record about its alert. Whether it may
// replace the previous rating (it is later, and an open never replaces a thumb) is the caller's to check.
type Thumb struct {
	User     string
	Thumb    domain.Thumb
	Implicit bool
	Feedback domain.Feedback
	At       time.Time
	// Topics are the subscription's, if it still exists.
	Topics []string

	// Previous is the user's earlier rating of the alert, even a withdrawn one, or nil.
	Previous *domain.Rating
	// Alert, Decision and Reading come from the history. With a previous rating they are not needed.
	Alert    domain.Alert
	Decision *domain.Decision
	Reading  *domain.Reading
	// Item may hold the alert already parsed.
	Item *Item
}

func (t *Thumb) item() *Item {
	if t.Previous != nil {
		t.Alert = t.Previous.Alert
	}
	if t.Item == nil {
		t.Item = Parse(t.Alert)
	}
	return t.Item
}

// Names lists the tallies that Rating needs.
func (t *Thumb) Names() []string {
	if t.Thumb == domain.Withdrawn {
		return nil
	}
	return t.item().Names(t.User)
}

// Rating builds the record to store. The tallies are as stored, with the previous rating in them,
// and are left unchanged. A repeated thumb keeps what the first one added, unless it has new feedback.
func (t *Thumb) Rating(tallies domain.Tallies) domain.Rating {
	r := domain.Rating{User: t.User, Alert: t.Alert, Reading: t.Reading}
	if d := t.Decision; d != nil {
		r.Assessment, r.Sampled = d.Assessment, sampled(d)
	}
	if t.Previous != nil {
		r = *t.Previous
	}
	repeat := t.Previous != nil && r.Thumb == t.Thumb
	r.Revised = r.Revised || r.Thumb != domain.Withdrawn && !repeat
	r.Thumb, r.Implicit, r.At = t.Thumb, t.Implicit, t.At
	silent := t.Feedback.Values == nil && len(t.Feedback.Topics) == 0 // an empty map takes the answers back
	if repeat && (silent || maps.Equal(r.Feedback.Values, t.Feedback.Values) && slices.Equal(r.Feedback.Topics, t.Feedback.Topics)) {
		return r
	}
	r.Feedback, r.Lesson = domain.Feedback{}, domain.Lesson{}
	if t.Thumb != domain.Withdrawn {
		r.Feedback = t.Feedback
		r.Lesson = t.lesson(&r, t.without(tallies))
	}
	return r
}

// sampled reports whether the model delivered the alert, with a known chance.
func sampled(d *domain.Decision) bool {
	return d.Assessment != nil && d.Verdict == domain.Deliver && d.Assessment.Chance > 0 &&
		slices.Contains([]domain.Decider{domain.ByModel, domain.ByWarmUp, domain.BySpotCheck, domain.ByShadow}, d.Reason.By)
}

// without returns the tallies as if the previous rating had never been given.
func (t *Thumb) without(stored domain.Tallies) domain.Tallies {
	if t.Previous == nil {
		return stored
	}
	tallies := domain.Tallies{}
	for _, name := range t.Names() {
		tallies[name] = maps.Clone(stored[name])
	}
	Apply(tallies, *t.Previous, -1)
	return tallies
}

// lesson works out what the rating adds. A rating of a private alert adds to the user's private
// counters alone, and any other is worked out without those, so that they never reach the team.
func (t *Thumb) lesson(r *domain.Rating, tallies domain.Tallies) domain.Lesson {
	s, own := t.item().Weigh(tallies, "", domain.TeamModel{}), privateOwner(r.User)
	var context domain.Context
	var topics []string
	if !r.Alert.Private {
		own = ownerOf(r.User)
		topics = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Topics, r.Feedback.Topics))))
		if r.Assessment != nil {
			context = r.Assessment.Context
		}
	}
	prediction := s.relevance(r.User, context, topics, r.Alert.Private)
	update := prediction.Observe(outcome(r))
	learn := func(o owner, tally string, variance float64) logistic.Sums {
		return update.Step(o.sums(tallies[tally]).Term(variance, 1))
	}

	lesson := domain.Lesson{Steps: make([]domain.Step, 0, len(s.lines)+1), Other: domain.Tallies{}}
	step := func(name string, scale scale) {
		step := domain.Step{Tally: name, Own: fixedSums(learn(own, name, scale.own))}
		if !r.Alert.Private {
			step.Team = fixedSums(learn(everyone, name, scale.team))
		}
		lesson.Steps = append(lesson.Steps, step)
	}
	step(Totals, baseScale)
	for i := range s.lines {
		if t.mayCount(s.lines[i].Name) {
			step(s.lines[i].Name, s.lines[i].scale)
		}
	}

	add := func(name, counter string, n int32) {
		if lesson.Other[name] == nil {
			lesson.Other[name] = domain.Tally{}
		}
		lesson.Other[name][counter] += int64(n)
	}
	addSums := func(name string, o owner, sums logistic.Sums) {
		whole := fixedSums(sums)
		add(name, o.pull, whole[0])
		add(name, o.precision, whole[1])
	}
	mine := userTally(r.User)
	for _, o := range topicOwners(topics) {
		addSums(mine, o, learn(o, mine, topicScale))
	}
	for o := range contextOwners(context) {
		add(Totals, o.thumb(r.Thumb), 1)
		addSums(Totals, o, learn(o, Totals, contextScale.team))
		add(mine, o.thumb(r.Thumb), 1)
		addSums(mine, o, learn(o, mine, contextScale.own))
	}
	if self := s.selfTally(); !r.Alert.Private && self != "" && t.mayCount(self) {
		surprise := outcome(r) - logistic.Sigmoid(prediction.LogOdds())
		add(self, r.User+surpriseCounter, fixed(surprise))
		for _, p := range s.peers(r.User) {
			addSums(mine, ownerOf(p.id), logistic.Sums{Pull: surprise * p.surprise, Precision: p.surprise * p.surprise})
		}
	}
	return lesson
}

// mayCount keeps a changed rating to the features of the one it replaces. A later release may
// extract others, and both sets together would not fit one transaction.
func (t *Thumb) mayCount(name string) bool {
	return t.Previous == nil || len(t.Previous.Lesson.Steps) == 0 ||
		slices.ContainsFunc(t.Previous.Lesson.Steps, func(s domain.Step) bool { return s.Tally == name })
}
