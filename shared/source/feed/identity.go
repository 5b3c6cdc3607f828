package feed

import (
	"math/bits"
	"strings"
	"time"

	"feedme/shared/domain"
)

// habits are what the other entries of a poll show about how far a feed's fields can be trusted.
type habits struct {
	// several is false for a feed of one entry, where a value that is not shared proves nothing.
	several bool
	// These are set if some known entry came back with its own.
	keepsGUIDs, keepsLinks, keepsDates bool
	// ownPages is set if the entries' links differ even without their queries.
	ownPages bool
	// regenerates is set if most entries came back, and none under its old GUID.
	regenerates bool
}

// pair is an entry beside a mark that may be its own.
type pair struct {
	entry    *Seen
	mark     domain.Mark
	departed bool
	// kept and changed are the fields that both have. own are those that neither shares with others.
	kept, changed, own field
}

func newPair(entry *Seen, mark domain.Mark, departed bool) pair {
	kept, changed := overlap(entry.Mark, mark)
	return pair{
		entry:    entry,
		mark:     mark,
		departed: departed,
		kept:     kept,
		changed:  changed,
		own:      own(entry.Mark) & own(mark),
	}
}

// names reports whether a field is unchanged and points to this entry alone.
func (p pair) names(f field) bool { return (p.kept & p.own).has(f) }

// steady reports whether none of the fields has changed, though some may be absent.
func (p pair) steady(f field) bool { return p.changed&f == 0 }

// drifted reports whether only the date moved, and by less than it would between two daily entries.
func (p pair) drifted() bool {
	return p.kept.has(heading) && p.steady(body) && !p.departed && gap(p.entry.Mark, p.mark) < maxDrift
}

const maxDrift = 20 * time.Hour

func gap(a, b domain.Mark) time.Duration {
	return (time.Duration(int32(a.Date-b.Date)) * time.Second).Abs()
}

// suffixed reports whether the entry's GUID is the mark's with something appended. A dot or a digit
// does not begin a suffix, since release-1.2.1 is not release-1.2.
func (p pair) suffixed() bool {
	id := canonical(p.entry.GUID)
	for range 4 {
		cut := strings.LastIndexAny(id, "#?&:;@/_-+~| ")
		if cut <= 0 {
			break
		}
		id = id[:cut]
		if hash(id) == p.mark.GUID {
			return true
		}
	}
	return false
}

// reused reports whether the entry is too unlike the mark to be its own, whatever link or GUID the two have in
// common. Only an entry that has stayed listed under its own GUID can be rewritten from top to bottom.
func (p pair) reused() bool {
	const wordsAndDate = heading | body | date
	changes := bits.OnesCount8(uint8(p.changed & wordsAndDate))
	if p.departed {
		return changes >= 2 || p.changed.has(heading) && !p.kept.has(date)
	}
	rewritten := p.changed.has(heading) && changes >= 2 && p.kept&wordsAndDate == 0
	return rewritten && !p.names(guid) && !p.revises()
}

// revises reports whether the entry's GUID is the mark's with a revision in its fragment, as the BBC writes them.
func (p pair) revises() bool { return p.changed.has(guid) && p.entry.Mark.Stem == p.mark.Stem }

// same decides whether an entry is the one that a mark was made from. Where the evidence is even, it
// is not: a repeat does less harm than a miss.
func (h habits) same(p pair) bool {
	// A GUID that is new, in a feed that does not renew them all, is the publisher's word that the entry is.
	renamed := (p.changed & p.own).has(guid) && !h.regenerates
	switch {
	case p.reused():
		return false
	case p.names(guid):
		return h.sameByGUID(p)
	case p.names(link):
		revised := renamed && (h.several && p.revises() || p.suffixed())
		return revised || h.sameByLink(p, renamed)
	case p.changed.has(link):
		return h.moved(p)
	case renamed && (!p.kept.has(heading) || !p.suffixed()):
		return h.sameDespiteGUID(p)
	}
	return h.sameByWording(p)
}

// sameByGUID trusts a GUID unless the rest suggests a constant or a position in the list.
func (h habits) sameByGUID(p pair) bool {
	return p.steady(link) || p.kept.has(date) ||
		p.kept.has(heading) && (h.several || p.kept.has(body) || p.steady(body|date) || p.drifted()) ||
		p.kept.has(body) && p.steady(date) ||
		h.keepsGUIDs && !p.departed
}

// sameByLink trusts a link unless the page seems to be one that always shows the latest of something.
func (h habits) sameByLink(p pair, renamed bool) bool {
	return h.several && !renamed || p.kept.has(date) ||
		p.kept.has(heading) && (!renamed || p.drifted()) ||
		p.kept.has(body) && p.steady(date)
}

// moved recognises an entry whose link and GUID have both changed, as when a site moves.
func (h habits) moved(p pair) bool {
	if !h.several {
		return p.kept.has(heading|date) && p.steady(body)
	}
	// A query that changes on every link, and is not needed to tell them apart, only tracks the reader.
	samePage := h.ownPages && p.entry.Mark.Page == p.mark.Page
	tracked := samePage && !h.keepsLinks && p.kept.has(heading) && p.steady(body)
	return tracked || p.names(heading|date) || p.steady(date) && p.names(heading|body) ||
		p.kept.has(heading|date) && p.steady(body) && p.own&(heading|date) != 0
}

// sameDespiteGUID is for an entry with a new GUID and no link of its own, as on a status page.
func (h habits) sameDespiteGUID(p pair) bool {
	if !h.several {
		return p.kept.has(date) && p.kept&(heading|body) != 0 || p.drifted()
	}
	return p.kept.has(date) && (p.names(heading) || p.names(body) || p.names(date) && p.kept.has(heading))
}

// sameByWording is for an entry that neither a GUID nor a link tells from the others.
func (h habits) sameByWording(p pair) bool {
	switch {
	case !p.kept.has(heading): // a corrected title
		return p.names(body) && p.steady(date) && (h.several || p.kept.has(date)) ||
			p.names(date) && h.keepsDates && !p.departed
	case p.steady(body | date), p.kept.has(date) && p.own&(heading|date) != 0:
		return true
	case !h.several:
		return p.drifted()
	case p.steady(body) && !h.keepsDates: // every date drifts
		return true
	case p.departed: // the same thing has happened again
		return false
	case p.own.has(heading):
		return !p.changed.has(body|date) || !h.keepsDates
	}
	return p.names(body)
}
