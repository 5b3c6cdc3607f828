package feed

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"feedme/shared/source/markup"
)

// The elements that each field of an alert comes from, best first.
var (
	titleNames   = []string{"title", "dc:title", "media:title", "itunes:title"}
	summaryNames = []string{"description", "summary", "content:encoded", "content", "body", "xhtml:body", "fullitem", "media:description", "dc:description", "itunes:summary", "itunes:subtitle"}
	htmlNames    = []string{"description", "content:encoded", "body", "xhtml:body", "fullitem"} // HTML without saying so
	authorNames  = []string{"dc:creator", "author", "dc:author", "itunes:author"}
	dateNames    = []string{"published", "pubdate", "issued", "dc:date", "dc:issued", "dc:created", "created", "updated", "modified", "dc:modified"}
	tagNames     = []string{"category", "dc:subject", "media:category", "itunes:category"}
	keywordNames = []string{"media:keywords", "itunes:keywords"} // tags too, with commas between them

	// notAttributes have a field of their own, or only hold other elements.
	notAttributes = slices.Concat(titleNames, summaryNames, authorNames, dateNames, tagNames, keywordNames,
		[]string{"id", "guid", "link", "media:group"})
)

func (r *xmlReader) entry(e *markup.Element) Entry {
	f := r.fields(e)
	entry := Entry{GUID: cmp.Or(f.text("guid", "id"), e.Attr("rdf:about"))}
	entry.Title = title(f.first(titleNames...))
	entry.URL = r.link(e, f)
	entry.Summary = summary(f)
	entry.Authors = r.authors(f, authorNames...)
	if source := f.first("source"); source != nil && len(entry.Authors) == 0 {
		entry.Authors = r.authors(r.fields(source), "author")
	}
	for _, name := range dateNames {
		if entry.Published.IsZero() {
			entry.Published, _ = ParseDate(f.text(name))
		}
	}
	entry.Tags = tags(f)
	found := attributes{}
	for name, elements := range f {
		if !slices.Contains(notAttributes, name) {
			for _, element := range elements {
				found.addElement(name, element, name != "media:content")
			}
		}
	}
	entry.Attributes = found.values()
	return entry
}

func tags(f fields) []string {
	var found []string
	for _, name := range tagNames {
		for _, e := range f[name] {
			found = append(found, cmp.Or(e.Attr("term"), e.Attr("text"), markup.Loose(e.Text()), e.Attr("label")))
		}
	}
	for _, name := range keywordNames {
		found = append(found, strings.Split(line(markup.Loose(f.text(name)), tagBytes), ",")...)
	}
	return found
}

func title(e *markup.Element) string {
	switch {
	case e == nil:
		return ""
	case e.Attr("type") == "" && e.Attr("mode") == "" && isAtom(e):
		return markup.Unescape(e.Text())
	}
	return construct(e, markup.Loose, markup.Loose)
}

// isAtom reports whether e is part of an Atom feed, where a title is plain text unless it says otherwise.
func isAtom(e *markup.Element) bool {
	for e.Parent != nil {
		e = e.Parent
	}
	return strings.HasSuffix(e.Name, "feed")
}

func summary(f fields) string {
	for _, name := range summaryNames {
		untyped := markup.Loose
		if slices.Contains(htmlNames, name) {
			untyped = markup.Plain
		}
		for _, e := range f[name] {
			if s := construct(e, untyped, markup.Plain); strings.TrimSpace(s) != "" {
				return s
			}
		}
	}
	return ""
}

// construct returns the plain text of an element, read as its type attribute says.
func construct(e *markup.Element, untyped, html func(string) string) string {
	content := e.Text
	if e.Attr("mode") == "base64" { // Atom 0.3
		content = func() string {
			decoded, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(e.Inner), ""))
			return string(decoded)
		}
	}
	switch kind := strings.ToLower(e.Attr("type")); {
	case kind == "":
		return untyped(content())
	case strings.Contains(kind, "xhtml") && len(e.Children) > 0:
		return markup.Plain(e.Inner)
	case strings.Contains(kind, "html"):
		return html(content())
	case strings.Contains(kind, "/") && !strings.HasPrefix(kind, "text/"):
		return "" // an image or other data
	}
	return markup.Unescape(content())
}

// link returns the entry's page or, failing that, the best address that it has.
func (r *xmlReader) link(entry *markup.Element, f fields) string {
	const (
		page = iota
		otherFormat
		permalink
		related
		enclosure
		none
	)
	const maxTries = 10 // no real link follows so many bad ones
	best, rank, tries := "", none, 0
	offer := func(e *markup.Element, link string, as int) {
		if as < rank && link != "" && tries < maxTries {
			tries++
			if link = absolute(r.base(e, maxLevels), link); link != "" {
				best, rank = link, as
			}
		}
	}
	for _, e := range f["link"] {
		link := cmp.Or(e.Attr("href"), e.Text())
		switch kind := e.Attr("type"); strings.ToLower(e.Attr("rel")) {
		case "", "alternate":
			if kind == "" || strings.Contains(kind, "html") {
				offer(e, link, page)
			}
			offer(e, link, otherFormat)
		case "related", "via":
			offer(e, link, related)
		case "enclosure":
			offer(e, link, enclosure)
		}
	}
	if id := f.first("guid", "id"); id != nil {
		claim := strings.ToLower(id.Attr("ispermalink"))
		// Many a GUID is marked as a permalink and is just a number, so it must look like an address.
		if guid := id.Text(); claim != "false" && webLink.MatchString(guid) || claim == "true" && strings.HasPrefix(guid, "/") {
			offer(id, guid, permalink)
		}
	}
	if about := entry.Attr("rdf:about"); webLink.MatchString(about) {
		offer(entry, about, permalink)
	}
	for _, e := range slices.Concat(f["enclosure"], f["media:content"], f["content"]) {
		offer(e, cmp.Or(e.Attr("url"), e.Attr("src")), enclosure)
	}
	return best
}
