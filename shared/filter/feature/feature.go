// Package feature turns an alert into the named features that the filter counts.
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
	// Title is how many of the features come before the summary's words.
	Title int
	// Words counts the words of the text; the lengths are means, in letters and in words.
	Words                      int
	WordLength, SentenceLength float64

	parts [2][]string // the words of the title and of the summary
	terms []term
	seen  map[string]bool
}

// Of extracts an alert's features.
func Of(alert domain.Alert) *Set {
	room := min(Max, 8+(len(alert.Title)+len(alert.Summary))/6)
	s := &Set{Features: make([]Feature, 0, room), seen: make(map[string]bool, room)}
	s.add(Source, alert.Source, alert.Source)
	s.add(Self, alert.ID, alert.ID)
	if link, err := url.Parse(alert.URL); err == nil && link.Hostname() != "" {
		s.addValue(Host, link.Hostname())
		s.add(Link, domain.HashID(16, alert.URL), alert.URL)
	}
	for _, author := range ends(alert.Authors) {
		s.addValue(Author, author)
	}
	for _, tag := range ends(alert.Tags) {
		s.addValue(Tag, tag)
	}
	s.addAttributes(alert.Attributes)
	s.addText(alert.Title, alert.Summary)
	s.seen = nil
	return s
}

// Name returns the name of the feature that a user means by "kind:value".
func Name(typed string) string {
	kind, value, _ := strings.Cut(text.Fold(text.Line(typed)), ":")
	value = strings.TrimSpace(value)
	if Kind(kind) == Word {
		value = stem(value)
	}
	return name(Kind(kind), value)
}

func name(kind Kind, key string) string {
	full := string(kind) + ":" + key
	if len(full) > maxNameBytes {
		return strings.ToValidUTF8(full[:maxNameBytes-17], "") + "~" + domain.HashID(16, full)
	}
	return full
}

// ends shortens a list. It keeps the last member, who in a list of authors is often the senior one.
func ends(list []string) []string {
	if len(list) <= maxMembers {
		return list
	}
	return append(slices.Clone(list[:maxMembers-1]), list[len(list)-1])
}

// addAttributes takes every attribute's first value before any list's second.
func (s *Set) addAttributes(attributes map[string]domain.Value) {
	keys, limit := slices.Sorted(maps.Keys(attributes)), len(s.Features)+maxAttributes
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
	if n := name(kind, key); !s.seen[n] {
		s.seen[n] = true
		s.Features = append(s.Features, Feature{kind, n, value})
	}
}

// Label names a feature for a reader, in a bounded number of bytes: every decision stores a few.
func (f Feature) Label() string {
	switch f.Kind {
	case Word:
		return "“" + clip(f.Value, 30) + "”"
	case Source, Self, Link:
		return "this " + string(f.Kind)
	}
	kind := strings.Replace(strings.TrimPrefix(string(f.Kind), "attribute."), "length.", "number of ", 1)
	return clip(kind, 20) + " " + clip(f.Value, 30)
}

func clip(s string, bytes int) string {
	if s = text.Line(s); len(s) > bytes {
		return strings.ToValidUTF8(s[:bytes-len("…")], "") + "…"
	}
	return s
}
