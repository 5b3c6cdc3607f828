package feed

import (
	"slices"

	"feedme/shared/domain"
)

// comparison pairs the entries of one poll with the marks of earlier ones.
type comparison struct {
	seen []Seen
	// marks are the window's, then the departed ones.
	marks  []domain.Mark
	window int
	alerts map[string]bool

	partner []int  // for each entry that is not new, its mark
	claimed []bool // for each mark
	habits  habits
}

// knows reports whether the mark's entry has a mark already, and notes that it has one now.
func (c *comparison) knows(m domain.Mark) bool {
	if c.alerts == nil {
		c.alerts = make(map[string]bool, len(c.marks))
		for _, known := range c.marks {
			c.alerts[known.Alert] = true
		}
	}
	known := c.alerts[m.Alert] && m.Alert != ""
	c.alerts[m.Alert] = true
	return known
}

// markShared flags the values that several entries have now, or were known to have before.
func (c *comparison) markShared() {
	// A dated entry that is listed twice does not share its link and title with another.
	isTwin := make([]bool, len(c.seen))
	listed := make(map[values]bool, len(c.seen))
	for i, seen := range c.seen {
		isTwin[i] = seen.Mark.Date != 0 && listed[project(seen.Mark, content)]
		listed[project(seen.Mark, content)] = true
	}
	for _, f := range eachField {
		uses := make(map[values]int, len(c.seen))
		for _, m := range c.marks[:c.window] {
			if field(m.Shared).has(f) {
				uses[project(m, f)] = 1
			}
		}
		for i := range c.seen {
			if f == guid || !isTwin[i] {
				uses[project(c.seen[i].Mark, f)]++
			}
		}
		for i := range c.seen {
			if v := project(c.seen[i].Mark, f); uses[v] > 1 && v != (values{}) {
				c.seen[i].Mark.Shared |= uint8(f)
			}
		}
	}
}

// markReused flags a GUID or link that a new entry took over from an old one. A feed with a single
// entry has no other way to show that it uses one value for all.
func (c *comparison) markReused() {
	if !slices.ContainsFunc(c.seen, func(s Seen) bool { return s.New }) {
		return
	}
	for _, f := range []field{guid, link} {
		used := make(map[values]bool, c.window)
		for _, m := range c.marks[:c.window] {
			used[project(m, f)] = true
		}
		for i := range c.seen {
			if v := project(c.seen[i].Mark, f); c.seen[i].New && used[v] && v != (values{}) {
				c.seen[i].Mark.Shared |= uint8(f)
			}
		}
	}
}

// match pairs entries with marks. The sure pairs come first, and show the habits that settle the others.
func (c *comparison) match() {
	c.partner = make([]int, len(c.seen))
	c.claimed = make([]bool, len(c.marks))
	c.pass(anyField, func(pair) bool { return true })
	c.pass(guid|link|heading, func(p pair) bool { return p.own.has(guid) && !p.reused() })
	c.habits = c.observe()
	c.pass(content, c.habits.same)
	c.habits = c.observe()
	for _, equal := range []field{
		link | heading | body, link | heading | date, guid | link, guid | heading, link | heading,
		heading | date, link, guid, heading, body, date,
	} {
		c.pass(equal, c.habits.same)
	}
	c.matchTwins()
}

// matchTwins recognises the second listing of a known entry, which differs from the first in its GUID alone.
// Without a date it could be the same thing happening again, unless the first has a new GUID too.
func (c *comparison) matchTwins() {
	known := map[values]int{} // the mark for each known entry's content
	for i, seen := range c.seen {
		if !seen.New && (seen.Mark.Date != 0 || seen.Mark.GUID != c.marks[c.partner[i]].GUID) {
			known[project(seen.Mark, content)] = c.partner[i]
		}
	}
	for i := range c.seen {
		if mark, isTwin := known[project(c.seen[i].Mark, content)]; isTwin && c.seen[i].New {
			c.seen[i].New = false
			c.partner[i] = mark
		}
	}
}

// maxCandidates keeps a feed whose entries all look alike from costing the square of their number.
const maxCandidates = 100

// pass pairs each unexplained entry with the first free mark that is equal in some fields and is accepted.
func (c *comparison) pass(equal field, accept func(pair) bool) {
	// One field alone is no evidence where several entries share it.
	single := slices.Contains(eachField, equal)
	open := func(s Seen) bool { return s.New && (!single || !field(s.Mark.Shared).has(equal)) }
	if !slices.ContainsFunc(c.seen, open) {
		return
	}
	free := make(map[values][]int, len(c.marks)/2)
	for j, m := range c.marks {
		if v := project(m, equal); !c.claimed[j] && v != (values{}) {
			free[v] = append(free[v], j)
		}
	}
	for i := range c.seen {
		seen := &c.seen[i]
		if !open(*seen) {
			continue
		}
		v := project(seen.Mark, equal)
		candidates := free[v]
		for k, j := range candidates[:min(len(candidates), maxCandidates)] {
			if accept(newPair(seen, c.marks[j], j >= c.window)) {
				seen.New = false
				c.partner[i] = j
				c.claimed[j] = true
				free[v] = slices.Delete(candidates, k, k+1)
				break
			}
		}
	}
}

// observe works out the feed's habits from the pairs so far.
func (c *comparison) observe() habits {
	h := habits{several: len(c.seen) > 1 || c.window > 1}
	// name is what an entry is called by, apart from its GUID.
	name := func(m domain.Mark) values {
		if own(m).has(link) {
			return project(m, link)
		}
		return project(m, link|heading)
	}
	names := make(map[values]bool, len(c.marks))
	for _, m := range c.marks {
		names[project(m, link)] = true
		names[project(m, link|heading)] = true
	}
	var kept field
	recurring := 0
	pages := make(map[uint32]bool, len(c.seen))
	for i := range c.seen {
		pages[c.seen[i].Mark.Page] = true
		if m := c.seen[i].Mark; !c.seen[i].New {
			same, _ := overlap(m, c.marks[c.partner[i]])
			kept |= same & (own(m) | date)
		}
		if names[name(c.seen[i].Mark)] {
			recurring++
		}
	}
	h.keepsGUIDs = kept.has(guid)
	h.keepsLinks = kept.has(link)
	h.keepsDates = kept.has(date)
	h.ownPages = len(pages) > 1 && len(pages) == len(c.seen)
	h.regenerates = h.several && !h.keepsGUIDs && 2*recurring >= min(len(c.seen), len(c.marks))
	return h
}
