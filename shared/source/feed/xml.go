package feed

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	gofeedatom "github.com/mmcdole/gofeed/atom"
	ext "github.com/mmcdole/gofeed/extensions"
	gofeedrss "github.com/mmcdole/gofeed/rss"
)

// xmlFormat is RSS or Atom, in any version.
type xmlFormat struct {
	// start and end enclose a document, and entry names the element of an entry.
	start, end, entry string
	// singles and lists are the children of an entry that are read from gofeed's fields for them, which hold one
	// or many. All else is read from its extensions. That includes the dates, which it would otherwise try
	// against some 170 layouts for nothing.
	singles, lists []string
	// texts are the singles that may be long.
	texts []string
	// parse has gofeed read a mended document, and returns the fields of the feed and of each entry.
	parse func(document []byte) (head fields, entries []fields, err error)
}

var (
	rssFormat = &xmlFormat{
		start:   "<rss><channel>",
		end:     "</channel></rss>",
		entry:   "item",
		singles: []string{"title", "description", "content:encoded", "guid", "comments", "source"},
		lists:   []string{"enclosure"},
		texts:   []string{"description", "content:encoded"},
		parse:   parseRSS,
	}
	atomFormat = &xmlFormat{
		start:   "<feed>",
		end:     "</feed>",
		entry:   "entry",
		singles: []string{"title", "summary", "content", "id"},
		lists:   []string{"author"},
		texts:   []string{"summary", "content"},
		parse:   parseAtom,
	}
	// formats are by the name of the root.
	formats = map[string]*xmlFormat{"rss": rssFormat, "rdf": rssFormat, "feed": atomFormat}
)

func (f *xmlFormat) wrap(elements []byte) []byte {
	return slices.Concat([]byte(f.start), elements, []byte(f.end))
}

// parseXML reads RSS or Atom.
func parseXML(source string, address *url.URL) (Document, error) {
	var doc Document
	m := mender{source: source, address: address, prefixes: map[string]string{}}
	m.batch = make([]byte, 0, min(len(source)/2, batchBytes))
	m.parseEntries = func(format *xmlFormat, document []byte) error {
		_, entries, err := format.parse(document)
		if err != nil {
			return errBadXML
		}
		doc.Entries = slices.Grow(doc.Entries, len(entries))
		for _, f := range entries {
			m.kept.restore(f, format.texts)
			if err := doc.add(f.entry(address)); err != nil {
				return err
			}
		}
		return nil
	}
	rest, err := m.mend()
	if err != nil {
		return Document{}, err
	}
	head, _, err := m.format.parse(rest)
	if err != nil {
		return Document{}, errBadXML
	}
	doc.Title = head.text("title", "dc:title")
	doc.credit(head.authors("author", "dc:creator", "dc:author", "itunes:author", "managingeditor"))
	if minutes, err := strconv.ParseUint(head.text("ttl"), 10, 24); err == nil {
		doc.TTL = time.Duration(minutes) * time.Minute
	}
	return doc, nil
}

func parseRSS(document []byte) (head fields, entries []fields, err error) {
	feed, err := new(gofeedrss.Parser).Parse(bytes.NewReader(document))
	if err != nil {
		return nil, nil, err
	}
	for _, item := range feed.Items {
		entries = append(entries, rssFields(item))
	}
	head = fields{}
	head.addExtensions(feed.Extensions)
	return head, entries, nil
}

func rssFields(item *gofeedrss.Item) fields {
	f := fields{}
	f.add("title", item.Title, nil)
	f.add("description", item.Description, nil)
	f.add("content:encoded", item.Content, nil)
	f.add("comments", item.Comments, nil)
	f.add("rdf:about", item.Custom["about"], nil)
	if item.GUID != nil {
		f.add("guid", item.GUID.Value, attrs{"isPermaLink": item.GUID.IsPermalink})
	}
	if item.Source != nil {
		f.add("source", item.Source.Title, attrs{"url": item.Source.URL})
	}
	for _, link := range item.Links {
		f.add("link", link, nil)
	}
	for _, category := range item.Categories {
		f.add("category", category.Value, nil)
	}
	for _, file := range item.Enclosures {
		f.add("enclosure", "", attrs{"url": file.URL, "type": file.Type, "length": file.Length})
	}
	f.addExtensions(item.Extensions)
	return f
}

func parseAtom(document []byte) (head fields, entries []fields, err error) {
	feed, err := new(gofeedatom.Parser).Parse(bytes.NewReader(document))
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range feed.Entries {
		entries = append(entries, atomFields(entry))
	}
	head = fields{}
	head.addExtensions(feed.Extensions)
	return head, entries, nil
}

func atomFields(entry *gofeedatom.Entry) fields {
	f := fields{}
	f.add("title", entry.Title, nil)
	f.add("summary", entry.Summary, nil)
	f.add("id", strings.TrimPrefix(entry.ID, asPublished), nil)
	if entry.Content != nil {
		f.add("content", entry.Content.Value, attrs{"src": entry.Content.Src})
	}
	for _, link := range entry.Links {
		f.add("link", "", attrs{"href": link.Href, "rel": link.Rel, "type": link.Type})
	}
	for _, category := range entry.Categories {
		f.add("category", category.Term, nil)
	}
	for _, person := range entry.Authors {
		f.add("author", cmp.Or(person.Name, person.Email), nil)
	}
	f.addExtensions(entry.Extensions)
	return f
}

// fields are the children of an entry or a feed by name, such as "title" or "dc:creator". RSS and Atom differ in
// little but their names for things, so from here on they are read alike.
type fields map[string][]ext.Extension

type attrs = map[string]string

func (f fields) add(name, value string, attributes attrs) {
	if value != "" || attributes != nil {
		f[name] = append(f[name], ext.Extension{Value: value, Attrs: attributes})
	}
}

func (f fields) addExtensions(extensions ext.Extensions) {
	for prefix, elements := range extensions {
		for local, all := range elements {
			name := prefix + ":" + local
			if prefix == plainPrefix {
				name = withColon(local)
			}
			f[name] = append(f[name], all...)
		}
	}
	// YouTube and others keep an entry's description inside these.
	for _, holder := range []string{"media:group", "media:content"} {
		for _, e := range f[holder] {
			for name, all := range children(e) {
				f[name] = append(f[name], all...)
			}
		}
	}
}

// children returns the fields within an element.
func children(e ext.Extension) fields {
	f := make(fields, len(e.Children))
	for name, all := range e.Children {
		f[withColon(name)] = all
	}
	return f
}

// withColon restores the prefix of a name that nameForGofeed wrote with a dot.
func withColon(name string) string { return strings.Replace(name, ".", ":", 1) }

// first returns the first element with text among those of the given names.
func (f fields) first(names ...string) ext.Extension {
	for _, name := range names {
		for _, e := range f[name] {
			if strings.TrimSpace(e.Value) != "" {
				return e
			}
		}
	}
	return ext.Extension{}
}

func (f fields) text(names ...string) string { return f.first(names...).Value }

// texts returns the text of every element of the given names.
func (f fields) texts(names ...string) []string {
	var all []string
	for _, name := range names {
		for _, e := range f[name] {
			all = append(all, e.Value)
		}
	}
	return all
}
