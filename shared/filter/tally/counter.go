// Package tally reads and changes the counters that ratings add up to.
//
// A tally is one table item for one feature, such as "author:ada". Each of its counters has an [Owner] and a
// [Kind]. Counters are whole numbers that ratings only add to, so a rating is one atomic transaction and can be
// taken back exactly. Start at [Apply], which says what a rating adds.
package tally

import (
	"math"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/internal/text"
)

// Totals names the tally that counts all ratings. It is the feature that every alert has.
const Totals = "all"

// OfUser names the tally of what is one user's alone: context, topics and agreement with teammates.
func OfUser(user string) string { return userPrefix + user }

const userPrefix = "user/"

// Kind says what a counter counts. The values are part of the stored format.
type Kind string

// The kinds of counter.
const (
	Ups   Kind = "u"
	Downs Kind = "d"
	// Pull and Precision are the two sums of a weight of the logistic regression, in fixed point.
	Pull      Kind = "g"
	Precision Kind = "h"
	// Residual, in the tally of an alert, is how far a member's thumb fell from what was expected.
	Residual Kind = "r"
)

// Owner is whose ratings some counters count. A counter is stored under its owner's name followed by its kind.
// The names are made once, since an alert's decision reads hundreds of counters.
type Owner struct {
	ups, downs, pull, precision string
}

func newOwner(name string) Owner {
	return Owner{
		ups:       name + string(Ups),
		downs:     name + string(Downs),
		pull:      name + string(Pull),
		precision: name + string(Precision),
	}
}

// privateMark ends the name of the owner of a member's private counters.
const privateMark = "."

// Team owns the counters of all members' ratings, but for those of private alerts.
var Team = newOwner("")

// Member owns the counters of one user's ratings, but for those of private alerts.
func Member(user string) Owner { return newOwner(user) }

// Private owns the counters of a user's ratings of private alerts.
func Private(user string) Owner { return newOwner(user + privateMark) }

// Topic owns a topic's weight in a user's tally. Hashing bounds the size of that tally.
func Topic(topic string) Owner { return newOwner("T" + domain.HashID(2, text.Fold(topic))) }

const bucketsPerAttribute = 4

// bucketOwners own the counters of each bucket of each contextual attribute, and bucketNames has their names.
var bucketOwners, bucketNames = makeBuckets()

func makeBuckets() (owners [len(domain.Context{})][bucketsPerAttribute]Owner, names map[string]bool) {
	names = map[string]bool{}
	for attribute := range owners {
		for bucket := range bucketsPerAttribute {
			name := string([]byte{'A' + byte(attribute), '0' + byte(bucket)})
			owners[attribute][bucket] = newOwner(name)
			names[name] = true
		}
	}
	return owners, names
}

// Buckets returns the owners of a context's features. An empty bucket is the absence of a feature.
// The team's counters are in Totals, and a user's in their own tally.
func Buckets(context domain.Context) []*Owner {
	owners := make([]*Owner, 0, len(context))
	for attribute, bucket := range context {
		if bucket > 0 {
			owners = append(owners, &bucketOwners[attribute][min(bucket, bucketsPerAttribute-1)])
		}
	}
	return owners
}

// Counts returns the owner's likes and dislikes in a tally.
func (o Owner) Counts(t domain.Tally) bayes.Counts {
	return bayes.Counts{Up: float64(t[o.ups]), Down: float64(t[o.downs])}
}

// Sums returns the sums of the owner's weight in a tally.
func (o Owner) Sums(t domain.Tally) logistic.Sums {
	return logistic.Sums{Pull: Real(t[o.pull]), Precision: Real(t[o.precision])}
}

func (o Owner) thumb(thumb domain.Thumb) string {
	if thumb == domain.Up {
		return o.ups
	}
	return o.downs
}

// OwnCount returns a user's ratings in a tally, those of private alerts included.
func OwnCount(t domain.Tally, user string) domain.Count {
	public := Member(user)
	private := Private(user)
	return domain.Count{Up: t[public.ups] + t[private.ups], Down: t[public.downs] + t[private.downs]}
}

// TeamCount returns the team's ratings in a tally.
func TeamCount(t domain.Tally) domain.Count {
	return domain.Count{Up: t[Team.ups], Down: t[Team.downs]}
}

// unit is 1 in the fixed point of the sums.
const unit = 1 << 14

// Real turns a counter in fixed point into the number that it stands for.
func Real(counter int64) float64 { return float64(counter) / unit }

func fixed(v float64) int32 { return int32(math.Round(v * unit)) }

// Fixed turns the sums of a weight into what is added to their counters.
func Fixed(s logistic.Sums) [2]int32 {
	if math.IsNaN(s.Pull + s.Precision) {
		return [2]int32{}
	}
	return [2]int32{fixed(s.Pull), fixed(s.Precision)}
}
