package domain

import "strings"

// Boilerplate marks the parts of an alert's text that nearly all entries of its feed repeat, such as a footer.
// Readers and rules get the whole text. The filter reads only the rest: see Alert.OwnText.
type Boilerplate struct {
	Title   []TextRange `cbor:"1,keyasint,omitempty"`
	Summary []TextRange `cbor:"2,keyasint,omitempty"`
}

// TextRange is the bytes of a text from Start up to End.
type TextRange struct {
	_          struct{} `cbor:",toarray"`
	Start, End int
}

// OwnText returns the alert's title and summary without their boilerplate.
func (a Alert) OwnText() (title, summary string) {
	return withoutRanges(a.Title, a.Boilerplate.Title), withoutRanges(a.Summary, a.Boilerplate.Summary)
}

// withoutRanges returns the text whole if the ranges do not fit it.
func withoutRanges(text string, ranges []TextRange) string {
	if len(ranges) == 0 {
		return text
	}
	var words []string
	from := 0
	for _, r := range ranges {
		if r.Start < from || r.End < r.Start || r.End > len(text) {
			return text
		}
		words = append(words, strings.Fields(text[from:r.Start])...)
		from = r.End
	}
	words = append(words, strings.Fields(text[from:])...)
	return strings.Join(words, " ")
}
