package feed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/source/markup"
)

// The elements that each field of an alert comes from, best first.
var (
	titleNames = []string{"title", "dc:title", "media:title", "itunes:title"}
	textNames  = []string{
		"description", "summary", "content:encoded", "content", "body", "xhtml:body", "fullitem",
		"media:description", "dc:description", "itunes:summary", "itunes:subtitle",
	}
	// htmlNames hold HTML without saying so.
	htmlNames      = []string{"description", "content:encoded", "body", "xhtml:body", "fullitem"}
	linkNames      = []string{"link", "comments", "enclosure", "media:content", "content"}
	authorNames    = []string{"dc:creator", "author", "dc:author", "itunes:author"}
	publishedNames = []string{"published", "pubdate", "issued", "dc:date", "dc:issued", "dc:created", "created"}
	updatedNames   = []string{"updated", "modified", "dc:modified"}
	tagNames       = []string{"category", "dc:subject", "media:category", "itunes:category"}
	// keywordNames hold tags too, with commas between them.
	keywordNames = []string{"media:keywords", "itunes:keywords"}

	// notAttributes have a field of their own, or only hold other elements.
	notAttributes = slices.Concat(titleNames, textNames, authorNames, publishedNames, updatedNames, tagNames,
		keywordNames, []string{"id", "guid", "rdf:about", "link", "comments", "media:group"})
)

// entry maps the fields of an RSS item or an Atom entry. Relative links are resolved against address.
func (f fields) entry(address *url.URL) Entry {
	var entry Entry
	entry.GUID = f.text("guid", "id", "rdf:about")
	entry.Title = f.text(titleNames...)
	entry.URL = f.link(address)
	entry.setText(f.texts(textNames...))
	entry.Updated = firstDate(f.texts(updatedNames...)...)
	entry.Published = cmp.Or(firstDate(f.texts(publishedNames...)...), entry.Updated)
	entry.Tags = f.tags()
	entry.Authors = f.authors(authorNames...)
	if len(entry.Authors) == 0 && len(f["source"]) > 0 {
		entry.Authors = children(f["source"][0]).authors("author")
	}

	found := attributes{}
	found.add("comments", f.comments(address))
	for name, elements := range f {
		if slices.Contains(notAttributes, name) {
			continue
		}
		for _, element := range elements {
			found.addElement(name, element)
		}
	}
	entry.Attributes = found.values()
	return entry
}

func (f fields) tags() []string {
	var found []string
	for _, name := range tagNames {
		for _, e := range f[name] {
			found = append(found, cmp.Or(e.Attrs["term"], e.Attrs["text"], markup.Loose(e.Value), e.Attrs["label"]))
		}
	}
	for _, name := range keywordNames {
		if keywords := f.text(name); keywords != "" {
			found = append(found, strings.Split(line(markup.Loose(keywords), tagBytes), ",")...)
		}
	}
	return found
}

// link returns the entry's page or, failing that, the best address that it has.
func (f fields) link(address *url.URL) string {
	var pages, otherFormats, related, files []string
	for _, e := range f["link"] {
		link := cmp.Or(e.Attrs["href"], e.Value)
		switch strings.ToLower(e.Attrs["rel"]) {
		case "", "alternate":
			if isPage(e.Attrs["type"]) {
				pages = append(pages, link)
			} else {
				otherFormats = append(otherFormats, link)
			}
		case "related", "via":
			related = append(related, link)
		case "enclosure":
			files = append(files, link)
		}
	}
	for _, e := range slices.Concat(f["enclosure"], f["media:content"], f["content"]) {
		files = append(files, cmp.Or(e.Attrs["url"], e.Attrs["src"]))
	}
	const maxTries = 20 // no real link follows so many bad ones
	candidates := slices.Concat(pages, otherFormats, f.permalinks(), related, files)
	for _, candidate := range candidates[:min(len(candidates), maxTries)] {
		if link := absolute(address, candidate); link != "" {
			return link
		}
	}
	return ""
}

func isPage(mediaType string) bool { return mediaType == "" || strings.Contains(mediaType, "html") }

// permalinks returns the entry's ids that are also its address.
func (f fields) permalinks() []string {
	var found []string
	// Many a GUID is marked as a permalink and is just a number, so it must look like an address.
	id := f.first("guid", "id")
	claim := strings.ToLower(id.Attrs["isPermaLink"])
	if claim != "false" && isWebLink(id.Value) || claim == "true" && strings.HasPrefix(id.Value, "/") {
		found = append(found, id.Value)
	}
	if about := f.text("rdf:about"); isWebLink(about) {
		found = append(found, about)
	}
	return found
}

// comments returns the address of the page where the entry is discussed. Some feeds give a count instead.
func (f fields) comments(address *url.URL) string {
	for _, e := range f["link"] {
		if e.Attrs["rel"] == "replies" && strings.Contains(e.Attrs["type"], "html") {
			return absolute(address, e.Attrs["href"])
		}
	}
	written := f.text("comments")
	if strings.Contains(written, "/") {
		return absolute(address, written)
	}
	return written
}
