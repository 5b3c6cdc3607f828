// Package feature turns an alert into the named features that the filter counts.
//
// Start at [Of]. A feature is one value of one attribute, such as "author:ada" or "word:postgr". Beside the
// features, the package measures how an alert relates to those just before it: see [ContextOf] and [Novelty].
package feature

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Kind is the attribute that a feature is a value of. Custom attributes add kinds of their own.
type Kind string

// The built-in kinds.
const (
	Source Kind = "source"
	Self   Kind = "alert"
	Link   Kind = "link"
	Host   Kind = "host"
	Author Kind = "author"
	Tag    Kind = "tag"
	Word   Kind = "word"
)

const (
	// Max is the most features that an alert has, so that a rating fits one transaction.
	Max = 94
	// maxWords is the most words that are counted. Each is a write in a rating's transaction and a read for every
	// alert, and the similarity model reads the whole text without either. On the public logs, twice as many rank
	// no better.
	maxWords = 16
	// Lists and attributes are cut short, or a paper with 600 authors would have no room for words.
	maxMembers    = 8
	maxAttributes = 32
	maxNameBytes  = 120
)

// Feature is one value of one attribute.
type Feature struct {
	Kind Kind
	// Name identifies the feature, as in "author:ada".
	Name string
	// Value is the value as the alert has it: a word is not stemmed.
	Value string
}

// Set is an alert's features and the measures of its text.
type Set struct {
	// Features has the metadata, then the title's words, then the summary's, each once.
	Features []Feature
	// Metadata is how many of the features come before the title's words, and Title how many before the summary's.
	Metadata, Title int
	// Vocabulary has all the words. Its first ones are those of Features, in the same order.
	Vocabulary Vocabulary
	// TitleTerms and SummaryTerms have every term in order, repeats and those past Max included.
	TitleTerms, SummaryTerms []*Term
	// OtherLanguage is set if the text is in the Latin script but not in English. Its words are then not stemmed.
	OtherLanguage bool
	// Words counts the words of the text. The lengths are means, in letters and in words.
	Words                      int
	WordLength, SentenceLength float64
}

// Of extracts an alert's features.
func Of(alert domain.Alert) *Set {
	room := 8 + min(maxWords, (len(alert.Title)+len(alert.Summary))/4)
	s := &Set{Features: make([]Feature, 0, room)}
	s.add(Source, alert.Source, alert.Source)
	s.add(Self, alert.ID, alert.ID)
	link, err := url.Parse(alert.URL)
	if err == nil && link.Hostname() != "" {
		s.addValue(Host, link.Hostname())
		s.add(Link, domain.HashID(16, alert.URL), alert.URL)
	}
	for _, author := range firstAndLast(alert.Authors) {
		s.addValue(Author, author)
	}
	for _, tag := range firstAndLast(alert.Tags) {
		s.addValue(Tag, tag)
	}
	s.addAttributes(alert.Attributes)
	s.addText(alert.OwnText())
	return s
}

// Len counts the metadata and all the words, those past the end of Features included.
func (s *Set) Len() int { return s.Metadata + len(s.Vocabulary.Entries) }

// At returns one of those that Len counts. Up to the end of Features, it is Features[i].
func (s *Set) At(i int) Feature {
	if i < len(s.Features) {
		return s.Features[i]
	}
	return s.Vocabulary.Entries[i-s.Metadata].Term.feature()
}

// Name returns the name of the feature that a user means by "kind:value".
func Name(typed string) string {
	kind, value, _ := strings.Cut(text.Fold(text.Line(typed)), ":")
	value = strings.TrimSpace(value)
	if Kind(kind) == Word {
		value = snowball(value)
	}
	return name(Kind(kind), value)
}

func name(kind Kind, key string) string {
	full := string(kind) + ":" + key
	if len(full) <= maxNameBytes {
		return full
	}
	suffix := "~" + domain.HashID(16, full)
	return strings.ToValidUTF8(full[:maxNameBytes-len(suffix)], "") + suffix
}

// firstAndLast shortens a list. It keeps the last member, who in a list of authors is often the senior one.
func firstAndLast(list []string) []string {
	if len(list) <= maxMembers {
		return list
	}
	return append(slices.Clone(list[:maxMembers-1]), list[len(list)-1])
}

// addAttributes takes every attribute's first value before any list's second.
func (s *Set) addAttributes(attributes map[string]domain.Value) {
	keys := slices.Sorted(maps.Keys(attributes))
	limit := len(s.Features) + maxAttributes
	for round := range maxAttributes {
		for _, key := range keys {
			if len(s.Features) >= limit {
				return
			}
			values := attributes[key].Strings()
			if round < len(values) {
				s.addValue(Kind("attribute."+text.Fold(key)), values[round])
			}
			if round == 0 && attributes[key].Kind == domain.ListValue {
				s.addValue(Kind("length."+text.Fold(key)), strconv.Itoa(len(values)))
			}
		}
	}
}

func (s *Set) addValue(kind Kind, value string) { s.add(kind, text.Fold(text.Line(value)), value) }

func (s *Set) add(kind Kind, key, value string) {
	if key == "" || len(s.Features) == Max {
		return
	}
	f := Feature{Kind: kind, Name: name(kind, key), Value: value}
	if !slices.ContainsFunc(s.Features, func(other Feature) bool { return other.Name == f.Name }) {
		s.Features = append(s.Features, f)
	}
}

// Label names a feature for a reader, in a bounded number of bytes: every decision stores a few.
func (f Feature) Label() string {
	switch f.Kind {
	case Word:
		return "“" + Clip(f.Value, 30) + "”"
	case Source:
		return "this source"
	case Self, Link:
		return RatingsOfIt
	}
	kind := strings.TrimPrefix(string(f.Kind), "attribute.")
	kind = strings.Replace(kind, "length.", "number of ", 1)
	return Clip(kind, 20) + " " + Clip(f.Value, 30)
}

// RatingsOfIt is the label of the features that stand for the alert itself.
const RatingsOfIt = "earlier reactions to it"

// Clip makes a text one line of at most so many bytes.
func Clip(s string, bytes int) string {
	s = text.Line(s)
	if len(s) <= bytes {
		return s
	}
	return strings.ToValidUTF8(s[:bytes-len("…")], "") + "…"
}
