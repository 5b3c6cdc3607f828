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

// stemCache remembers recent words, each in the place that its hash picks. Most of a text is common words, and
// stemming them afresh would be half the cost of parsing an alert.
var stemCache [1 << 16]atomic.Pointer[Term]

// maxCachedBytes bounds the cache's memory: a feed can make one word of a whole summary.
const maxCachedBytes = 64

// stem returns what the inflections of a folded word have in common.
func stem(word string) string {
	if len(word) > maxCachedBytes {
		return snowball(word)
	}
	place := &stemCache[hash(word)%uint64(len(stemCache))]
	cached := place.Load()
	if cached == nil || cached.Word != word {
		word = strings.Clone(word) // or it would keep its whole text alive
		cached = &Term{Stem: snowball(word), Word: word}
		place.Store(cached)
	}
	return cached.Stem
}

// snowball chooses a stemmer by script, since an alert does not name its language. Other languages in these two
// scripts lose a few endings, the same way every time, and other scripts are left whole.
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
