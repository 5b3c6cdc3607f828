package feed

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// What an alert keeps. The budgets in bytes hold it to about 16 KB in any script.
const (
	maxTitle     = 300  // characters
	maxSummary   = 2000 // characters
	maxName      = 100  // characters of an author, a tag or an attribute's name
	maxValue     = 500  // characters of an attribute's value
	standInTitle = 100  // characters of the summary that stand in for a title

	maxAuthors, authorBytes       = 100, 2000
	maxTags, tagBytes             = 50, 1000
	maxAttributes, attributeBytes = 64, 4000
	summaryBytes                  = 6000
)

// Tidy makes any alert, from a feed or pushed, fit to store and show: its text is one line without
// control characters, what is too long is shortened, a link that is not http(s) is dropped, and a
// missing title is taken from the summary or the link.
func Tidy(a domain.Alert) domain.Alert {
	a.URL = absolute(&url.URL{}, a.URL)
	if a.Summary = line(a.Summary, maxSummary); len(a.Summary) > summaryBytes {
		a.Summary = text.Shorten(a.Summary, summaryBytes/utf8.UTFMax)
	}
	if a.Title = line(a.Title, maxTitle); a.Title == "" {
		a.Title = text.Shorten(cmp.Or(a.Summary, a.URL), standInTitle)
	}
	a.Authors = lines(a.Authors, maxAuthors, authorBytes)
	a.Tags = lines(a.Tags, maxTags, tagBytes)
	a.Attributes = tidyAttributes(a.Attributes)
	a.Published = a.Published.UTC()
	return a
}

// line returns a copy, so that an alert does not keep the whole document alive.
func line(s string, characters int) string {
	const maxRead = 256 << 10
	s = strings.TrimSpace(s)
	if s = s[:min(len(s), maxRead)]; strings.Contains(s, "\x1b[") {
		s = terminalCode.ReplaceAllString(s, "")
	}
	return strings.Clone(text.Shorten(text.Line(s), characters))
}

// terminalCode is a colour or the like in pasted log output, which would leave "[32m" behind.
var terminalCode = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// lines keeps the first distinct members of a list that fit.
func lines(all []string, count, bytes int) []string {
	var kept []string
	for _, s := range all {
		if s = line(s, maxName); s == "" || slices.Contains(kept, s) {
			continue
		}
		if bytes -= len(s) + 2; bytes < 0 || len(kept) == count {
			break
		}
		kept = append(kept, s)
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
	sized := make([]*attribute, 0, len(all))
	for written, value := range all {
		value.Text, value.List = line(value.Text, maxValue), lines(value.List, maxTags, tagBytes)
		if name := line(written, maxName); name != "" {
			sized = append(sized, &attribute{written, name, value, len(name) + len(value.Text) + len(strings.Join(value.List, ", ")) + 10})
		}
	}
	slices.SortFunc(sized, func(a, b *attribute) int { return cmp.Or(a.size-b.size, strings.Compare(a.written, b.written)) })
	kept, room := make(map[string]domain.Value, min(len(sized), maxAttributes)), attributeBytes
	for _, a := range sized {
		if room -= a.size; room < 0 || len(kept) == maxAttributes {
			break
		}
		kept[a.name] = a.value
	}
	return kept
}

var (
	webLink     = regexp.MustCompile(`^(?i)https?://[^/?#]`)
	bareHost    = regexp.MustCompile(`^www\.[\w-]+\.[a-z]`)
	percentSign = regexp.MustCompile(`%([0-9a-fA-F]{2})?`)
)

// absolute returns a link as published if it is absolute and else resolved against base, or "" if
// it is not a web address.
func absolute(base *url.URL, link string) string {
	if link = strings.TrimSpace(link); link == "" || len(link) > domain.MaxURLBytes {
		return ""
	}
	// As in a browser, a line break within a link is not part of it.
	link = strings.ReplaceAll(text.Line(strings.Map(dropLineBreak, link)), " ", "%20")
	if strings.Contains(link, "%") {
		link = percentSign.ReplaceAllStringFunc(link, func(s string) string { return "%" + cmp.Or(s[1:], "25") })
	}
	if bareHost.MatchString(link) {
		link = "https://" + link
	}
	u, err := url.Parse(link)
	if err == nil && !u.IsAbs() {
		link = base.ResolveReference(u).String()
	}
	if err != nil || !webLink.MatchString(link) || len(link) > domain.MaxURLBytes {
		return ""
	}
	return strings.Clone(link)
}

func dropLineBreak(r rune) rune {
	if r == '\n' || r == '\r' || r == '\t' {
		return -1
	}
	return r
}
