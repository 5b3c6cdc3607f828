package feed

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

func (m *mender) write(parts ...string) {
	for _, part := range parts {
		m.out = append(m.out, part...)
	}
}

// asPublished goes before an address. gofeed respells any that it can parse, and leaves one with a tab alone.
const asPublished = "\t"

func (m *mender) writeStart(e *element) {
	e.tagAt = len(m.out)
	e.writtenBefore = m.written
	switch {
	case e.kind == entryElement:
		m.natives = m.natives[:0]
		m.written = 0
		m.write("<", m.format.entry, ">")
	case e.as != "":
		m.written++
		m.write("<", e.as)
		m.writeAttrs(e)
		m.write(">")
	}
	e.contentAt = len(m.out)
}

func (m *mender) writeAttrs(e *element) {
	if e.inText && !slices.Contains(linkNames, e.name) && !slices.Contains(tagNames, e.name) {
		return // HTML, which writeText will read from the source
	}
	if e.name == "guid" { // gofeed knows this spelling alone, and takes its absence for "true"
		m.write(` isPermaLink="`, html.EscapeString(legalXML(cmp.Or(e.attrs.Get("ispermalink"), "unstated"))), `"`)
	}
	for _, attr := range e.attrs {
		key := strings.ReplaceAll(attr.Key, ":", "_") // gofeed drops the prefix
		applied := isText(e.name) && (key == "type" || key == "mode")
		if applied || strings.HasPrefix(key, "xml") || !isXMLName(key) {
			continue
		}
		value := attr.Val
		if slices.Contains([]string{"href", "src", "url", "uri"}, key) {
			value = asPublished + m.resolve(e, value)
		}
		m.write(" ", key, `="`, html.EscapeString(legalXML(value)), `"`)
	}
}

// resolve applies xml:base to a link. gofeed would take the base's path for a folder.
func (m *mender) resolve(e *element, link string) string {
	if e.base == nil || isWebLink(link) || !slices.Contains(linkNames, e.name) {
		return link
	}
	m.rebased++
	if m.rebased > maxRebased {
		return link
	}
	return absolute(e.base, link)
}

// writeText writes an element's content, given as the source has it, as one piece of text.
func (m *mender) writeText(e *element, inner string) {
	var content string
	if isText(e.name) && !e.inText {
		content = m.plainText(e, inner)
	} else {
		content = markup.Content(inner)
	}
	if content == "" {
		return
	}
	content = legalXML(beginningOf(content))
	if content != "" && m.keepsText(e) {
		m.write(m.kept.keep(content))
		return
	}
	switch e.as {
	case "link", "comments":
		content = m.resolve(e, content)
	case "id":
		content = asPublished + content
	}
	// gofeed reads CDATA faster than references, and does not trim it.
	if strings.ContainsAny(content, "&<>") || content != strings.TrimSpace(content) {
		content = "<![CDATA[" + strings.ReplaceAll(content, "]]>", "]]]]><![CDATA[>") + "]]>"
	}
	if e.as == "author" { // Atom's, with a name in place of a <name>
		m.write("<name>", content, "</name>")
	} else {
		m.write(content)
	}
}

// beginningOf returns as much of a text as an alert can keep, so that gofeed need not read the rest.
func beginningOf(content string) string {
	const enough = domain.MaxTextBytes + 1<<10 // some characters may yet be removed
	if len(content) <= enough {
		return content
	}
	var words strings.Builder
	words.Grow(enough)
	for word := range strings.FieldsSeq(content) {
		if words.Len() >= enough {
			break
		}
		words.WriteString(cutBytes(word, enough))
		words.WriteByte(' ')
	}
	return strings.TrimSuffix(words.String(), " ")
}

// isText reports whether an element is a title, a summary or content.
func isText(name string) bool {
	return slices.Contains(titleNames, name) || slices.Contains(textNames, name)
}

// mayHoldMarkup reports whether the tags within an element may be HTML in its text.
func mayHoldMarkup(name string) bool {
	return isText(name) || slices.Contains(tagNames, name) || slices.Contains(authorNames, name)
}

// holdsOnlyText reports whether the tags within an element are HTML, and not fields of their own.
func holdsOnlyText(e *element) bool {
	hasFields := e.isPerson && slices.Contains(authorNames, e.name)
	return !e.inText && mayHoldMarkup(e.name) && !hasFields
}

// plainText reads a title, a summary or content as its type attribute says, which gofeed does not report.
func (m *mender) plainText(e *element, inner string) string {
	kind := strings.ToLower(e.attrs.Get("type"))
	if strings.Contains(kind, "xhtml") && e.hasChildren {
		return markup.Plain(inner)
	}
	content := markup.Content(inner)
	mode := e.attrs.Get("mode")
	if mode == "base64" { // Atom 0.3
		decoded, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(inner), ""))
		content = string(decoded)
	}
	isTitle := slices.Contains(titleNames, e.name)
	isHTML := strings.Contains(kind, "html") || kind == "" && slices.Contains(htmlNames, e.name)
	switch {
	case isHTML && !isTitle:
		return markup.Plain(content)
	case kind == "" && mode == "" && isTitle && m.format == atomFormat:
		return markup.Unescape(content) // plain text, by Atom's rules
	case isHTML || kind == "":
		return markup.Loose(content)
	case strings.Contains(kind, "/") && !strings.HasPrefix(kind, "text/"):
		return "" // an image or other data
	}
	return markup.Unescape(content)
}

// legalXML removes the characters that XML forbids, and makes the encoding valid.
func legalXML(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0xFFFE, r > 0xFFFF, r == '\t', r == '\n', r == '\r':
			return r
		case r == '\v', r == '\f':
			return ' '
		}
		return -1
	}, withoutTerminalCodes(s))
}
