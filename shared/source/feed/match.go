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
	for _, f := range eachField {
		uses := make(map[values]int, len(c.seen))
		for _, m := range c.marks[:c.window] {
			if field(m.Shared).has(f) {
				uses[project(m, f)] = 1
			}
		}
		for i := range c.seen {
			uses[project(c.seen[i].Mark, f)]++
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
	c.partner, c.claimed = make([]int, len(c.seen)), make([]bool, len(c.marks))
	c.pass(anyField, func(pair) bool { return true })
	c.pass(guid|link|heading, func(p pair) bool { return p.own.has(guid) })
	c.habits = c.observe()
	c.pass(content, c.habits.same)
	c.habits = c.observe()
	for _, equal := range []field{
		link | heading | body, link | heading | date, guid | link, guid | heading, link | heading,
		heading | date, link, guid, heading, body, date,
	} {
		c.pass(equal, c.habits.same)
	}
}

// maxCandidates keeps a feed whose entries all look alike from costing the square of their number.
const maxCandidates = 100

// pass pairs each unexplained entry with the first free mark that is equal in some fields and is accepted.
func (c *comparison) pass(equal field, accept func(pair) bool) {
	// One field alone is no evidence where several entries share it.
	open := func(s Seen) bool { return s.New && (equal&(equal-1) != 0 || !field(s.Mark.Shared).has(equal)) }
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
				seen.New, c.partner[i], c.claimed[j] = false, j, true
				free[v] = slices.Delete(candidates, k, k+1)
				break
			}
		}
	}
}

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
		names[project(m, link)], names[project(m, link|heading)] = true, true
	}
	var kept field
	recurring, pages := 0, make(map[uint32]bool, len(c.seen))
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
	h.keepsGUIDs, h.keepsLinks, h.keepsDates = kept.has(guid), kept.has(link), kept.has(date)
	h.ownPages = len(pages) > 1 && len(pages) == len(c.seen)
	h.regenerates = h.several && !h.keepsGUIDs && 2*recurring >= min(len(c.seen), len(c.marks))
	return h
}
