package tally

import (
	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// Apply adds a rating to tallies in memory or, with a sign of -1, takes it back. What it adds depends on the stored
// rating alone.
func Apply(tallies domain.Tallies, r domain.Rating, sign int64) {
	count := func(name string, owner Owner, sums [2]int32) {
		add(tallies, name, owner.thumb(r.Thumb), sign)
		add(tallies, name, owner.pull, sign*int64(sums[0]))
		add(tallies, name, owner.precision, sign*int64(sums[1]))
	}
	own := Member(r.User)
	if r.Alert.Private {
		own = Private(r.User)
	}
	for _, step := range r.Contribution.Steps {
		count(step.Tally, own, step.Own)
		if !r.Alert.Private {
			count(step.Tally, Team, step.Team)
		}
	}
	for name, counters := range r.Contribution.Other {
		for counter, n := range counters {
			add(tallies, name, counter, sign*n)
		}
	}
}

// Change returns what to add to the tallies when a rating replaces the previous one, which may be nil.
// None of its tallies is empty.
func Change(previous *domain.Rating, r domain.Rating) domain.Tallies {
	change := make(domain.Tallies, len(r.Contribution.Steps)+1)
	Apply(change, r, 1)
	if previous != nil {
		Apply(change, *previous, -1)
	}
	return change
}

// AddThumb counts a thumb for an owner in the named tally.
func AddThumb(tallies domain.Tallies, name string, owner Owner, thumb domain.Thumb) {
	add(tallies, name, owner.thumb(thumb), 1)
}

// AddSums adds to an owner's weight in the named tally.
func AddSums(tallies domain.Tallies, name string, owner Owner, sums logistic.Sums) {
	whole := Fixed(sums)
	add(tallies, name, owner.pull, int64(whole[0]))
	add(tallies, name, owner.precision, int64(whole[1]))
}

// AddResidual records a member's residual in the named tally.
func AddResidual(tallies domain.Tallies, name, user string, residual float64) {
	add(tallies, name, user+string(Residual), int64(fixed(residual)))
}

// add leaves no counter at zero, and no tally empty.
func add(tallies domain.Tallies, name, counter string, n int64) {
	if n == 0 {
		return
	}
	t := tallies[name]
	if t == nil {
		t = domain.Tally{}
		tallies[name] = t
	}
	t[counter] += n
	if t[counter] == 0 {
		delete(t, counter)
	}
	if len(t) == 0 {
		delete(tallies, name)
	}
}
