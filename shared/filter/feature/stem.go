package feature

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// Term is a word that says something about a text. Terms are shared between texts, and are never changed.
type Term struct {
	// Stem identifies the word in all its inflections, and Key is its Hash.
	Stem string
	Key  uint32
	// Word is the word as it occurs, without case or accents.
	Word string
}

func newTerm(stem, word string) Term { return Term{Stem: stem, Key: Hash(stem), Word: word} }

// termCache remembers recent words, each in the place that its hash picks. Most of a text is common words, and
// stemming them afresh would be half the cost of parsing an alert.
var termCache [1 << 16]atomic.Pointer[Term]

// maxCachedBytes bounds the cache's memory: a feed can make one word of a whole summary.
const maxCachedBytes = 64

// stemmed returns the term of a folded word.
func stemmed(word string) *Term {
	if len(word) > maxCachedBytes {
		return new(newTerm(snowball(word), word))
	}
	place := &termCache[hash(word)%uint64(len(termCache))]
	cached := place.Load()
	if cached == nil || cached.Word != word {
		word = strings.Clone(word) // or it would keep its whole text alive
		cached = new(newTerm(snowball(word), word))
		place.Store(cached)
	}
	return cached
}

// snowball stems a word as English or as Russian, by its script. Words in other scripts are left whole.
func snowball(word string) string {
	env := snowballstem.NewEnv(word)
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case first >= 'a' && first <= 'z':
		english.Stem(env)
	case unicode.Is(unicode.Cyrillic, first):
		russian.Stem(env)
	}
	return env.Current()
}
