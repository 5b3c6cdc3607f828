package rule

import (
	"unicode/utf8"

	"feedme/shared/domain"
)

// Lists are a user's lists, by name.
type Lists = map[string]*List

// List is a set of words and phrases, prepared so that searching a text takes no longer for a longer list.
// It is safe for concurrent use.
type List struct {
	// prefixes has each phrase, folded, as true. It has as false each shorter start of a phrase that could end
	// at a word's boundary, which tells a search whether to read on.
	prefixes map[string]bool
}

var preparedLists = newCache[*List](32 << 20)

// PreparedList returns the list that NewList made of these items before, if it is still in memory.
func PreparedList(ref domain.ListRef) (*List, bool) { return preparedLists.get(ref.Hash) }

// NewList prepares a list for searching.
func NewList(words domain.WordList) *List {
	list := &List{prefixes: make(map[string]bool, len(words.Items))}
	for _, item := range words.Items {
		list.add(fold(item))
	}
	const bytesPerPrefix = 64
	preparedLists.put(words.Ref().Hash, list, bytesPerPrefix*len(list.prefixes))
	return list
}

func (l *List) add(phrase string) {
	if phrase == "" {
		return
	}
	l.prefixes[phrase] = true
	for i, after := range phrase {
		before, _ := utf8.DecodeLastRuneInString(phrase[:i])
		insideWord := inWord(before) && inWord(after)
		if i > 0 && !insideWord && !l.prefixes[phrase[:i]] {
			l.prefixes[phrase[:i]] = false
		}
	}
}

// contains reports whether a folded text is one of the phrases.
func (l *List) contains(folded string) bool { return l.prefixes[folded] }

// foundIn reports whether a folded text has one of the phrases as whole words.
func (l *List) foundIn(folded string, work *meter) (bool, error) {
	if err := work.charge(costPerByteFolded * len(folded)); err != nil {
		return false, err
	}
	cuts := boundaries(folded)
	for i, start := range cuts {
		for _, end := range cuts[i+1:] {
			whole, begun := l.prefixes[folded[start:end]]
			if whole {
				return true, nil
			}
			if !begun {
				break
			}
			if err := work.charge(costPerMatch); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

// boundaries returns every place in s at which a phrase may begin or end.
func boundaries(s string) []int {
	var cuts []int
	for i := range s {
		if boundary(s, i) {
			cuts = append(cuts, i)
		}
	}
	return append(cuts, len(s))
}
