package feed

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/advisory"
)

// What an alert keeps. The budgets in bytes hold it to about 16 KB in any script.
const (
	maxTitle     = 300  // characters
	maxSummary   = 2000 // characters
	maxName      = 100  // characters of an author, a tag or an attribute's name
	maxValue     = 500  // characters of an attribute's value
	standInTitle = 100  // characters of the summary that stand in for a title

	maxAuthors     = 100
	authorBytes    = 2000
	maxTags        = 50
	tagBytes       = 1000
	maxAttributes  = 64
	attributeBytes = 4000
	summaryBytes   = 6000
)

// maxRead is the bytes of a text that are read. It leaves room for white space that is then removed.
const maxRead = 2 * domain.MaxTextBytes

// Tidy makes any alert, from a feed or pushed, fit to store and show: its text is one line without control
// characters, what is too long is shortened, a link that is not http(s) is dropped, and a missing title is taken
// from the summary or the link. If the summary is not the whole text, Text has that.
// Any CVE ids and CVSS score in it become attributes.
func Tidy(a domain.Alert) domain.Alert {
	a.URL = absolute(&url.URL{}, a.URL)
	a.Summary, a.Text = tidyText(a.Summary, a.Text)
	a.Title = line(a.Title, maxTitle)
	if a.Title == "" {
		a.Title = text.Shorten(cmp.Or(a.Summary, a.URL), standInTitle)
	}
	a.Authors = lines(a.Authors, maxAuthors, authorBytes)
	a.Tags = lines(a.Tags, maxTags, tagBytes)
	a.Attributes = tidyAttributes(advisory.Annotate(a).Attributes)
	a.Published = a.Published.UTC()
	return a
}

// tidyText returns an alert's summary, and its whole text unless that is the same.
func tidyText(rawSummary, rawWhole string) (summary, whole string) {
	summary = oneLine(rawSummary)
	whole = summary
	if rawWhole != "" && rawWhole != rawSummary {
		whole = oneLine(rawWhole)
	}
	summary = text.Shorten(summary, maxSummary)
	if len(summary) > summaryBytes {
		summary = text.Shorten(summary, summaryBytes/utf8.UTFMax)
	}
	if whole == summary {
		whole = ""
	}
	return strings.Clone(summary), strings.Clone(cutBytes(whole, domain.MaxTextBytes))
}

// line returns a copy, so that an alert does not keep the whole document alive.
func line(s string, characters int) string {
	return strings.Clone(text.Shorten(oneLine(s), characters))
}

func oneLine(s string) string {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	return text.Line(withoutTerminalCodes(cutBytes(s, maxRead)))
}

// cutBytes returns at most the first n bytes of s, ending on a whole character.
func cutBytes(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// terminalCode is a colour or the like in pasted log output, which would leave "[32m" behind.
var terminalCode = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

func withoutTerminalCodes(s string) string {
	if !strings.Contains(s, "\x1b[") {
		return s
	}
	return terminalCode.ReplaceAllString(s, "")
}

// isDamage reports whether a character comes of a wrong encoding. It is shown as well as it can be, but is no
// part of an id, a link or a mark.
func isDamage(r rune) bool { return r >= 0x80 && r <= 0x9F || r == utf8.RuneError }

func withoutDamage(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !isDamage(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, s)
}

// lines keeps the first distinct members of a list that fit.
func lines(all []string, count, room int) []string {
	var kept []string
	for _, written := range all {
		member := line(written, maxName)
		if member == "" || slices.Contains(kept, member) {
			continue
		}
		room -= len(member) + len(", ")
		if room < 0 || len(kept) == count {
			break
		}
		kept = append(kept, member)
	}
	return kept
}

// tidyAttributes keeps the smallest attributes that fit: rules test short labels, not long texts.
func tidyAttributes(all map[string]domain.Value) map[string]domain.Value {
	if len(all) == 0 {
		return nil
	}
	type attribute struct {
		written, name string
		value         domain.Value
		size          int
	}
	const overhead = 10 // bytes for each attribute, as it is stored
	sized := make([]*attribute, 0, len(all))
	for written, value := range all {
		name := line(written, maxName)
		if name == "" {
			continue
		}
		value.Text = line(value.Text, maxValue)
		value.List = lines(value.List, maxTags, tagBytes)
		size := len(name) + len(value.Text) + len(strings.Join(value.List, ", ")) + overhead
		sized = append(sized, &attribute{written: written, name: name, value: value, size: size})
	}
	slices.SortFunc(sized, func(a, b *attribute) int {
		return cmp.Or(a.size-b.size, strings.Compare(a.written, b.written))
	})
	kept := make(map[string]domain.Value, min(len(sized), maxAttributes))
	room := attributeBytes
	for _, a := range sized {
		room -= a.size
		if room < 0 || len(kept) == maxAttributes {
			break
		}
		kept[a.name] = a.value
	}
	return kept
}
