package feed

import (
	"encoding/xml"
	"slices"
	"strings"
)

// usualPrefixes gives the usual prefix of the vocabularies that are read by name, whichever prefix a feed binds
// them to. RSS and Atom share the empty one, since feeds mix the two freely.
var usualPrefixes = map[string]string{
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

// usualName notes the namespaces that an element declares, and returns its name with the usual prefix.
// The declarations are not passed on, because gofeed copies all of them for every element.
func (m *mender) usualName(e *element) string {
	for _, attr := range e.attrs {
		if !strings.HasPrefix(attr.Key, "xmlns") {
			continue
		}
		_, namespace, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(attr.Val, "/")), "://")
		usual, known := usualPrefixes[namespace]
		prefix, prefixed := strings.CutPrefix(attr.Key, "xmlns:")
		switch {
		case !prefixed:
			e.defaultPrefix = usual
		case known:
			m.prefixes[prefix] = usual
		default:
			delete(m.prefixes, prefix)
		}
	}
	prefix, local, prefixed := strings.Cut(e.tag, ":")
	if !prefixed {
		return e.defaultPrefix + e.tag
	}
	if usual, known := m.prefixes[prefix]; known {
		return usual + local
	}
	return e.tag
}

// dropOwnPrefixes turns atom:href into href. Some XML libraries qualify every attribute with its element's namespace.
func (m *mender) dropOwnPrefixes(e *element) {
	for i, attr := range e.attrs {
		prefix, local, prefixed := strings.Cut(attr.Key, ":")
		if !prefixed {
			continue
		}
		if usual, known := m.prefixes[prefix]; known && usual == "" && e.attrs.Get(local) == "" {
			e.attrs[i].Key = local
		}
	}
}

// plainPrefix is given to elements without one that gofeed would drop or misread. It keeps an element with a
// prefix whole, as an extension.
const plainPrefix = "plain"

// nameForGofeed returns the name under which gofeed will keep an element.
func (m *mender) nameForGofeed(e *element, parent elementKind) string {
	switch {
	case parent == otherElement:
		return strings.Replace(e.name, ":", ".", 1) // gofeed drops the prefixes within an extension; see children
	case parent == entryElement && m.isNative(e):
		return e.name
	case strings.Contains(e.name, ":") && !strings.HasPrefix(e.name, "rdf:") && e.name != "content:encoded":
		return e.name
	}
	return plainPrefix + ":" + strings.Replace(e.name, ":", ".", 1)
}

// isNative reports whether gofeed has a field that will hold a child of an entry, and notes that it is taken.
func (m *mender) isNative(e *element) bool {
	isAtom := m.format == atomFormat
	switch {
	case e.name == "link": // either format's spelling turns up in the other
		return isAtom == (e.attrs.Get("href") != "")
	case e.name == "category":
		return isAtom == (e.attrs.Get("term") != "")
	case slices.Contains(m.format.lists, e.name):
		return true
	case slices.Contains(m.format.singles, e.name) && !slices.Contains(m.natives, e.name):
		m.natives = append(m.natives, e.name) // a second one would replace it
		return true
	}
	return false
}

// isXMLName reports whether XML allows a name for an element or an attribute. HTML allows nearly any.
func isXMLName(name string) bool {
	prefix, local, prefixed := strings.Cut(name, ":")
	if prefixed && (prefix == "" || local == "" || strings.Contains(local, ":") || !isXMLName(local)) {
		return false
	}
	if prefix != "" && prefix[0] >= 'a' && strings.Trim(prefix, "abcdefghijklmnopqrstuvwxyz0123456789_-.") == "" {
		return true
	}
	token, _ := xml.NewDecoder(strings.NewReader("<" + prefix + "/>")).RawToken()
	start, isStart := token.(xml.StartElement)
	return isStart && start.Name.Local == prefix
}
