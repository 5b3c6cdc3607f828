package tally

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
)

// Feature is a feature's tally, sorted out by owner. Scoring reads it for every alert and reader, and finding four
// counters by name each time would take most of that work. The zero value is a feature that nobody has rated.
type Feature struct {
	Team Counters
	// Members has those who have any counter, in order of id.
	Members []MemberCounters
}

// Counters are one owner's.
type Counters struct {
	Counts bayes.Counts
	Sums   logistic.Sums
}

// MemberCounters are all that one member has in a tally.
type MemberCounters struct {
	User            string
	Public, Private Counters
	Residual        float64
}

// Counts returns all of the member's likes and dislikes, those of private alerts included.
func (m *MemberCounters) Counts() bayes.Counts { return m.Public.Counts.Plus(m.Private.Counts) }

// Features are Features by name. They are shared, and never changed.
type Features map[string]*Feature

var unrated = &Feature{}

// Named returns a feature, which is empty if nobody has rated it.
func (all Features) Named(name string) *Feature { return cmp.Or(all[name], unrated) }

// FeaturesOf sorts out the named tallies. It passes over those of users, whose counters have other owners.
func FeaturesOf(tallies domain.Tallies, names []string) Features {
	features := make(Features, len(names))
	for _, name := range names {
		if !strings.HasPrefix(name, userPrefix) {
			features[name] = FeatureOf(tallies[name])
		}
	}
	return features
}

// FeaturesFor is FeaturesOf for work that concerns one user. It leaves out the other members, of whom there may be
// hundreds, and every Residual.
func FeaturesFor(user string, tallies domain.Tallies, names []string) Features {
	public, private := Member(user), Private(user)
	features := make(Features, len(names))
	for _, name := range names {
		t := tallies[name]
		own := MemberCounters{User: user, Public: public.counters(t), Private: private.counters(t)}
		features[name] = &Feature{Team: Team.counters(t), Members: []MemberCounters{own}}
	}
	return features
}

func (o Owner) counters(t domain.Tally) Counters {
	return Counters{Counts: o.Counts(t), Sums: o.Sums(t)}
}

// FeatureOf sorts out a feature's tally, or Totals. It leaves out the counters of contextual attributes.
func FeatureOf(stored domain.Tally) *Feature {
	if len(stored) == 0 {
		return unrated
	}
	f := &Feature{}
	places := make(map[string]int, len(stored)/countersEach)
	member := func(user string) *MemberCounters {
		place, known := places[user]
		if !known {
			place = len(f.Members)
			places[user] = place
			f.Members = append(f.Members, MemberCounters{User: user})
		}
		return &f.Members[place]
	}
	f.Members = slices.Grow(f.Members, len(stored)/countersEach)
	for name, n := range stored {
		if n == 0 || name == "" {
			continue
		}
		owner, kind := name[:len(name)-1], Kind(name[len(name)-1:])
		user, isPrivate := strings.CutSuffix(owner, privateMark)
		switch {
		case owner == "":
			f.Team.set(kind, n)
		case bucketNames[owner]:
		case kind == Residual:
			member(user).Residual = Real(n)
		case isPrivate:
			member(user).Private.set(kind, n)
		default:
			member(user).Public.set(kind, n)
		}
	}
	slices.SortFunc(f.Members, func(a, b MemberCounters) int { return strings.Compare(a.User, b.User) })
	return f
}

// countersEach is the fewest counters that a member has for a feature: one kind of thumb, and the two sums.
const countersEach = 3

func (c *Counters) set(kind Kind, n int64) {
	switch kind {
	case Ups:
		c.Counts.Up = float64(n)
	case Downs:
		c.Counts.Down = float64(n)
	case Pull:
		c.Sums.Pull = Real(n)
	case Precision:
		c.Sums.Precision = Real(n)
	}
}

// Find returns the place that a user has in Members, or would have.
func (f *Feature) Find(user string) (place int, found bool) {
	return sort.Find(len(f.Members), func(i int) int { return strings.Compare(user, f.Members[i].User) })
}

// Member returns a user's counters, which are zero if they have not rated the feature.
func (f *Feature) Member(user string) *MemberCounters {
	if i, found := f.Find(user); found {
		return &f.Members[i]
	}
	return noCounters
}

var noCounters = &MemberCounters{}
