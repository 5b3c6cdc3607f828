package feed

import (
	"slices"

	"feedme/shared/domain"
)

// Seen is an entry with what Compare made of it.
type Seen struct {
	Entry
	// Mark has the alert of the mark that the entry was recognised by, and none if the entry is new.
	Mark domain.Mark
	New  bool
	// Edited is set on a known entry whose title or summary has changed.
	Edited bool
}

// Changes is how a feed differs from its last poll.
type Changes struct {
	// Entries has each distinct entry once, in the document's order. Their marks are the next window.
	Entries []Seen
	// Left are the marks of the window that no entry answers to any more.
	Left []domain.Mark
	// Changed says whether the window must be stored again. If not, the old one must be kept.
	Changed bool
}

// Lookup returns the marks that have left a feed's window under any of the Keys.
type Lookup func(keys []string) ([]domain.Mark, error)

// Compare tells which entries are new. The window has the marks of the last poll. For entries that it
// does not explain, lookup is asked for the marks that left it earlier, by their Keys.
func Compare(window []domain.Mark, entries []Entry, lookup Lookup) (Changes, error) {
	if len(entries) == 0 {
		return Changes{}, nil // feeds are briefly empty while a site is rebuilt
	}
	changes := compare(window, nil, entries)
	var keys []string
	for _, seen := range changes.Entries {
		if seen.New && len(window) > 0 {
			keys = append(keys, Keys(seen.Mark)...)
		}
	}
	slices.Sort(keys)
	departed, err := lookup(slices.Compact(keys))
	if len(departed) > 0 {
		changes = compare(window, departed, entries)
	}
	return changes, err
}

// compare lets each mark explain at most one entry, the likeliest pairs first.
func compare(window, departed []domain.Mark, entries []Entry) Changes {
	c := comparison{seen: distinct(entries), marks: slices.Clone(window), window: len(window)}
	for _, m := range departed {
		// A mark is found under both its keys, and stays there when its entry has returned.
		if !c.knows(m) {
			c.marks = append(c.marks, m)
		}
	}
	c.markShared()
	c.match()
	c.markReused()

	changes := Changes{Entries: c.seen}
	for i := range c.seen {
		seen := &c.seen[i]
		if seen.New {
			changes.Changed = true
			continue
		}
		old := c.marks[c.partner[i]]
		seen.Mark.Alert = old.Alert
		seen.Edited = seen.Mark.Title != old.Title || seen.Mark.Text != old.Text
		changes.Changed = changes.Changed || c.partner[i] >= c.window || !standsFor(old, seen.Mark)
	}
	for i, m := range window {
		if !c.claimed[i] {
			changes.Left = append(changes.Left, m)
			changes.Changed = true
		}
	}
	return changes
}

// standsFor reports whether an old mark will find its entry as surely as the current one. Where an
// entry has a link and a title of its own, a regenerated GUID or a drifting date is not worth a write,
// until the two together come near to looking like another entry.
func standsFor(old, current domain.Mark) bool {
	if own(current).has(link|heading) && (old.GUID == current.GUID || gap(old, current) < maxDrift/2) {
		old.GUID = current.GUID
		old.Stem = current.Stem
		old.Date = current.Date
		old.Shared = old.Shared&^uint8(date) | current.Shared&uint8(date)
	}
	return old == current
}

// distinct fingerprints the entries, and drops those that the document lists twice.
func distinct(entries []Entry) []Seen {
	all := make([]Seen, 0, len(entries))
	listed := make(map[values]bool, len(entries))
	for _, e := range entries {
		m := fingerprint(e)
		// Under one GUID, link and title, a second listing may differ in its date or its text, but not both.
		aspects := []values{project(m, anyField)}
		if m.GUID != 0 && m.Date != 0 && m.Text != 0 && m.Shared == 0 {
			aspects = append(aspects, project(m, anyField&^date), project(m, anyField&^body))
		}
		if !slices.ContainsFunc(aspects, func(v values) bool { return listed[v] }) {
			all = append(all, Seen{Entry: e, Mark: m, New: true})
		}
		for _, v := range aspects {
			listed[v] = true
		}
	}
	return all
}
