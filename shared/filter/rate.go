package filter

import (
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

// Vote is a rating as a user gives it, with what is on record about its alert. Whether it may replace the previous
// rating (it is later, and an open never replaces a thumb) is the caller's to check.
type Vote struct {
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
	// InCheckIn says that a check-in has asked about the alert.
	InCheckIn bool
	// Item may hold the alert already parsed.
	Item *Item
}

func (v *Vote) item() *Item {
	switch {
	case v.Item != nil:
	case v.Previous != nil:
		v.Item = Parse(v.Previous.Alert)
	default:
		v.Item = Parse(v.Alert)
	}
	return v.Item
}

// TallyNames lists the tallies that Rating needs.
func (v *Vote) TallyNames() []string {
	if v.Thumb == domain.Withdrawn {
		return nil
	}
	return v.item().TallyNames(v.User)
}

// Rating builds the record to store. The tallies are as stored, with the previous rating in them, and are left
// unchanged. A repeated thumb keeps what the first one added, unless it has new feedback.
func (v *Vote) Rating(tallies domain.Tallies) domain.Rating {
	r := v.startingPoint()
	repeat := v.Previous != nil && r.Thumb == v.Thumb
	if r.Thumb != domain.Withdrawn && !repeat {
		r.Revised = true
	}
	r.Thumb = v.Thumb
	r.Implicit = v.Implicit
	r.At = v.At
	if repeat && !v.changesFeedback(r.Feedback) {
		return r
	}
	if v.Thumb == domain.Withdrawn {
		r.Feedback = domain.Feedback{}
		r.Contribution = domain.Contribution{}
		return r
	}
	r.Feedback = v.Feedback
	r.Contribution = v.contribution(&r, v.withoutPrevious(tallies))
	return r
}

// startingPoint is the previous rating, or else one without a thumb.
func (v *Vote) startingPoint() domain.Rating {
	if v.Previous != nil {
		return *v.Previous
	}
	r := domain.Rating{User: v.User, Alert: v.Alert, Reading: v.Reading, InCheckIn: v.InCheckIn}
	if v.Decision != nil {
		r.Assessment = v.Decision.Assessment
		r.Sampled = sampled(v.Decision)
	}
	return r
}

// changesFeedback is false for a vote that has none. An empty map of values takes the answers back.
func (v *Vote) changesFeedback(stored domain.Feedback) bool {
	if v.Feedback.Values == nil && len(v.Feedback.Topics) == 0 {
		return false
	}
	return !maps.Equal(stored.Values, v.Feedback.Values) || !slices.Equal(stored.Topics, v.Feedback.Topics)
}

// sampled reports whether the model delivered the alert, with a known chance.
func sampled(d *domain.Decision) bool {
	byChance := []domain.Decider{domain.ByModel, domain.ByWarmUp, domain.BySpotCheck, domain.ByShadow}
	return d.Verdict == domain.Deliver && d.Assessment != nil && slices.Contains(byChance, d.Reason.By)
}

// withoutPrevious returns the tallies as if the previous rating had never been given.
func (v *Vote) withoutPrevious(stored domain.Tallies) domain.Tallies {
	if v.Previous == nil {
		return stored
	}
	tallies := domain.Tallies{}
	for _, name := range v.TallyNames() {
		tallies[name] = maps.Clone(stored[name])
	}
	tally.Apply(tallies, *v.Previous, -1)
	return tallies
}

// withoutWithdrawn returns the ratings that still count.
func withoutWithdrawn(ratings []domain.Rating) []*domain.Rating {
	kept := make([]*domain.Rating, 0, len(ratings))
	for i := range ratings {
		if ratings[i].Thumb != domain.Withdrawn {
			kept = append(kept, &ratings[i])
		}
	}
	return kept
}

// lastRated returns the time of the latest of some ratings.
func lastRated(ratings []domain.Rating) time.Time {
	var last time.Time
	for i := range ratings {
		if ratings[i].At.After(last) {
			last = ratings[i].At
		}
	}
	return last
}
