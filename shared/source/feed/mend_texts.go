package feed

import (
	"slices"
	"strconv"
	"strings"
)

// gofeed reads a text a byte at a time, and copies it several times. The mender has already made each summary and content
// what it is to be, so it keeps those, and gives gofeed only their numbers.

// numberSign begins such a number. It is a code point that Unicode reserves for a program's own use.
const numberSign = "\uFDD0"

// keptTexts are the texts of the entries that gofeed has not had yet.
type keptTexts struct {
	texts []string
	bytes int
}

// keepsText reports whether gofeed would return the text of an element, which has just ended, as it was written.
func (m *mender) keepsText(e *element) bool {
	inEntry := len(m.open) > 0 && m.open[len(m.open)-1].kind == entryElement
	return inEntry && slices.Contains(m.format.texts, e.as)
}

// keep returns what stands for a text.
func (k *keptTexts) keep(text string) string {
	k.texts = append(k.texts, text)
	k.bytes += len(text)
	return numberSign + strconv.Itoa(len(k.texts)-1)
}

// restore puts the texts back in an entry's fields of some names.
func (k *keptTexts) restore(f fields, names []string) {
	for _, name := range names {
		if len(f[name]) == 0 {
			continue
		}
		number, isKept := strings.CutPrefix(f[name][0].Value, numberSign)
		if !isKept {
			continue
		}
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(k.texts) {
			f[name][0].Value = k.texts[i]
		}
	}
}
