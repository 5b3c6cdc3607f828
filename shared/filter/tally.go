package filter

import (
	"iter"
	"math"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
)

// Totals names the tally that counts all ratings. It is the feature that every alert has.
const Totals = "all"

// A counter's name is its owner, then one letter. The team's have no owner; a member's have the
// user's id, with a dot after it for private alerts. These names are part of the stored format.
const (
	upCounter        = "u"
	downCounter      = "d"
	pullCounter      = "g"
	precisionCounter = "h"
	// surpriseCounter, in the tally of an alert, is how far a member's thumb fell from what was expected.
	surpriseCounter = "r"
)

// unit is 1 in the fixed point of sums. Whole numbers make taking back exact.
const unit = 1 << 14

func fixed(v float64) int32 { return int32(math.Round(v * unit)) }

// owner has the names of one owner's counters.
type owner struct{ up, down, pull, precision string }

var everyone = ownerOf("")

func ownerOf(prefix string) owner {
	// The four names share one allocation.
	all, n := prefix+upCounter+prefix+downCounter+prefix+pullCounter+prefix+precisionCounter, len(prefix)+1
	return owner{all[:n], all[n : 2*n], all[2*n : 3*n], all[3*n:]}
}

func privateOwner(user string) owner { return ownerOf(user + ".") }

func (o owner) counts(t domain.Tally) bayes.Counts {
	return bayes.Counts{Up: float64(t[o.up]), Down: float64(t[o.down])}
}

func (o owner) sums(t domain.Tally) logistic.Sums {
	return logistic.Sums{Pull: float64(t[o.pull]) / unit, Precision: float64(t[o.precision]) / unit}
}

func (o owner) thumb(thumb domain.Thumb) string {
	if thumb == domain.Up {
		return o.up
	}
	return o.down
}

// userTally names the tally of what is one user's alone: context, topics and agreement with others.
func userTally(user string) string { return "user/" + user }

// bucketOwners own the counters of each bucket of each contextual attribute.
var bucketOwners = func() (owners [len(domain.Context{})][4]owner) {
	for i := range owners {
		for bucket := range owners[i] {
			owners[i][bucket] = ownerOf(string([]byte{'A' + byte(i), '0' + byte(bucket)}))
		}
	}
	return owners
}()

// contextOwners yields the owners of a context's features. An empty bucket is the absence of one.
// The team's counters are in Totals, and a user's in their own tally.
func contextOwners(context domain.Context) iter.Seq[owner] {
	return func(yield func(owner) bool) {
		for i, bucket := range context {
			if bucket > 0 && !yield(bucketOwners[i][min(bucket, 3)]) {
				return
			}
		}
	}
}

// Count is a number of likes and dislikes.
type Count struct {
	Up   int64 `json:"up"`
	Down int64 `json:"down"`
}

// Counts returns a user's and the team's ratings in a tally. Only the user's include private alerts.
func Counts(t domain.Tally, user string) (own, team Count) {
	public, private := ownerOf(user), privateOwner(user)
	return Count{t[public.up] + t[private.up], t[public.down] + t[private.down]}, Count{t[everyone.up], t[everyone.down]}
}

// TallyName names the tally of a feature as a user types it, such as "author:Ada". Empty means Totals.
func TallyName(typed string) string {
	if typed == "" {
		return Totals
	}
	return feature.Name(typed)
}

// Added returns exactly what a rating adds to the tallies. It depends on the stored record alone.
func Added(r domain.Rating) domain.Tallies {
	added := make(domain.Tallies, len(r.Lesson.Steps)+1)
	Apply(added, r, 1)
	return added
}

// Change returns what to add to the tallies when a rating replaces the previous one, which may be
// nil. It has at most feature.Max + 2 tallies, none of them empty.
func Change(previous *domain.Rating, r domain.Rating) domain.Tallies {
	change := Added(r)
	if previous != nil {
		Apply(change, *previous, -1)
	}
	return change
}

// Apply adds a rating to tallies in memory, or with a sign of -1 takes it back.
func Apply(tallies domain.Tallies, r domain.Rating, sign int64) {
	add := func(name, counter string, n int64) {
		if n == 0 {
			return
		}
		t := tallies[name]
		if t == nil {
			t = domain.Tally{}
			tallies[name] = t
		}
		if t[counter] += sign * n; t[counter] == 0 {
			if delete(t, counter); len(t) == 0 {
				delete(tallies, name)
			}
		}
	}
	count := func(name string, o owner, sums [2]int32) {
		add(name, o.thumb(r.Thumb), 1)
		add(name, o.pull, int64(sums[0]))
		add(name, o.precision, int64(sums[1]))
	}
	own := ownerOf(r.User)
	if r.Alert.Private {
		own = privateOwner(r.User)
	}
	for _, step := range r.Lesson.Steps {
		count(step.Tally, own, step.Own)
		if !r.Alert.Private {
			count(step.Tally, everyone, step.Team)
		}
	}
	for name, t := range r.Lesson.Other {
		for counter, n := range t {
			add(name, counter, n)
		}
	}
}
