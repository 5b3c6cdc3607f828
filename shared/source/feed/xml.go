package feed

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// prefixes gives the usual prefix of the vocabularies that are read by name, whichever prefix a feed
// binds them to. RSS and Atom share the empty one, since feeds mix the two freely.
var prefixes = map[string]string{
	"www.w3.org/2005/atom":                "",
	"purl.org/atom/ns#":                   "",
	"purl.org/rss/1.0":                    "",
	"my.netscape.com/rdf/simple/0.9":      "",
	"backend.userland.com/rss2":           "",
	"purl.org/dc/elements/1.1":            "dc:",
	"purl.org/dc/terms":                   "dc:",
	"purl.org/rss/1.0/modules/content":    "content:",
	"search.yahoo.com/mrss":               "media:",
	"www.itunes.com/dtds/podcast-1.0.dtd": "itunes:",
}

// maxLevels is how far up from an element a namespace or an xml:base is sought, which bounds the work that
// a hostile feed can cause. Nothing that is read by name lies deeper in a real one.
const maxLevels = 6

// xmlReader reads all versions of RSS and Atom, which differ in little but their names for things.
type xmlReader struct {
	doc     Document
	address *url.URL
	// renamed remembers the usual prefix for each namespace, as it is spelled in this feed.
	renamed map[string]string
}

func parseXML(source string, address *url.URL) (Document, error) {
	r := xmlReader{address: address, renamed: map[string]string{}}
	root, err := markup.Walk(source, []string{"rss", "feed", "rdf"}, func(e *markup.Element) (bool, error) {
		if !r.isEntry(e) {
			return false, nil
		}
		return true, r.doc.add(r.entry(e))
	})
	switch {
	case errors.Is(err, markup.ErrTruncated):
		return Document{}, errTruncated
	case errors.Is(err, markup.ErrTooMany):
		return Document{}, errTooDense
	case err != nil:
		return Document{}, err
	}
	head := r.fields(root)
	if channel := head.first("channel"); channel != nil {
		head = r.fields(channel)
	}
	r.doc.Title = title(head.first("title", "dc:title"))
	r.doc.credit(r.authors(head, "author", "dc:creator", "dc:author", "itunes:author", "managingeditor"))
	if minutes, err := strconv.ParseUint(head.text("ttl"), 10, 24); err == nil {
		r.doc.TTL = time.Duration(minutes) * time.Minute
	}
	return r.doc, nil
}

func (r *xmlReader) isEntry(e *markup.Element) bool {
	if !strings.HasSuffix(e.Name, "item") && !strings.HasSuffix(e.Name, "entry") {
		return false
	}
	name, parent := r.name(e), r.name(e.Parent)
	return (name == "item" || name == "entry") && (e.Parent.Parent == nil || parent == "channel" || parent == "items")
}

// name returns an element's name with the usual prefix for its namespace.
func (r *xmlReader) name(e *markup.Element) string {
	prefix, local, prefixed := strings.Cut(e.Name, ":")
	declaration := "xmlns:" + prefix
	if !prefixed {
		declaration, local = "xmlns", e.Name
	}
	for scope, level := e, 0; scope != nil && level < maxLevels; scope, level = scope.Parent, level+1 {
		namespace := scope.Attr(declaration)
		if namespace == "" || len(namespace) > maxName {
			continue
		}
		key, ok := r.renamed[namespace]
		if !ok {
			_, key, _ = strings.Cut(strings.ToLower(strings.TrimSuffix(namespace, "/")), "://")
			r.renamed[namespace] = key
		}
		if usual, known := prefixes[key]; known {
			return usual + local
		}
		break
	}
	return e.Name
}

// base returns what the relative links in an element are resolved against, from so many levels of xml:base.
func (r *xmlReader) base(e *markup.Element, levels int) *url.URL {
	if e == nil || levels == 0 {
		return r.address
	}
	outer := r.base(e.Parent, levels-1)
	if declared := e.Attr("xml:base"); declared != "" && len(declared) < domain.MaxURLBytes {
		if inner, err := outer.Parse(declared); err == nil {
			return inner
		}
	}
	return outer
}

// fields are an element's children by name.
type fields map[string][]*markup.Element

func (r *xmlReader) fields(parent *markup.Element) fields {
	found := make(fields, min(len(parent.Children), 32))
	r.gather(found, parent)
	return found
}

func (r *xmlReader) gather(found fields, parent *markup.Element) {
	for _, e := range parent.Children {
		name := r.name(e)
		found[name] = append(found[name], e)
		if name == "media:group" || name == "media:content" { // YouTube and others keep an entry's description inside these
			r.gather(found, e)
		}
	}
}

// first returns the first element with content among those of the given names, or nil.
func (f fields) first(names ...string) *markup.Element {
	for _, name := range names {
		for _, e := range f[name] {
			if strings.TrimSpace(e.Inner) != "" {
				return e
			}
		}
	}
	return nil
}

func (f fields) text(names ...string) string {
	if e := f.first(names...); e != nil {
		return e.Text()
	}
	return ""
}
