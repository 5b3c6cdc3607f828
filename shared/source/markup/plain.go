package markup

import (
	"strings"

	"golang.org/x/net/html"
)

type layout uint8

const (
	unknown layout = iota
	inline
	block  // parts the words around it
	hidden // its content is not for reading
)

var layouts = func() map[string]layout {
	all := map[string]layout{}
	for kind, names := range map[layout]string{
		inline: "a abbr acronym b bdi bdo big cite code del dfn em font i ins kbd label mark nobr q s samp small span " +
			"strike strong sub sup time tt u var wbr",
		block: "address area article aside audio blockquote body br button caption center col colgroup dd details div dl dt " +
			"embed figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html img input li link main meta nav noscript " +
			"object ol option p param picture pre section source summary table tbody td tfoot th thead tr track ul video",
		hidden: "head iframe script style svg template",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = kind
		}
	}
	return all
}()

// maxPlain is the bytes of text after which the rest of an article is not worth reading.
const maxPlain = 12 << 10

// Plain returns the beginning of the text of HTML. Angle brackets that are part of the wording, as
// in Vec<String> or a<b, stay, and HTML that was escaped twice is read as if escaped once.
func Plain(source string) string { return plain(source, true) }

// Loose is Plain for text that may or may not be HTML, such as an RSS title. A bare tag that is never
// closed counts as wording, as in "the <details> element", and so does the end tag of "a stray </div>".
func Loose(source string) string { return plain(source, false) }

func plain(source string, isHTML bool) string {
	if !strings.Contains(source, "<") && !strings.Contains(source, "&lt;") {
		return Unescape(Unescape(source))
	}
	text, tagged := strip(source, isHTML)
	if !tagged && strings.Contains(source, "&lt;") && (strings.Contains(text, "</") || strings.Contains(text, "/>")) {
		text, _ = strip(Unescape(source), false)
	}
	return text
}

func strip(source string, isHTML bool) (text string, tagged bool) {
	var out strings.Builder
	var hiding string // the element whose end is awaited
	var code int      // how deep in <code> and <pre>, where &amp;lt; is meant as written
	var offset, length int
	closed, opened := endTags(source), map[string]bool{}
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	write := func(s string) {
		if hiding == "" {
			out.WriteString(s)
			length += len(strings.TrimSpace(s))
		}
	}
	for length < maxPlain {
		kind := tokens.Next()
		raw := source[offset : offset+len(tokens.Raw())]
		offset += len(raw)
		switch kind {
		case html.ErrorToken:
			// What is left is either wording, as in "a<b", or a tag that an excerpt cut short.
			if !strings.Contains(raw, `="`) && !strings.HasPrefix(raw, "</") {
				write(Unescape(raw))
			}
			return out.String(), tagged
		case html.TextToken:
			if literal, ok := strings.CutPrefix(raw, cdataStart); ok {
				write(strings.TrimSuffix(literal, cdataEnd))
			} else if code > 0 {
				write(Unescape(raw))
			} else {
				write(Unescape(Unescape(raw)))
			}
		case html.CommentToken, html.DoctypeToken:
			if !isHTML && !strings.HasPrefix(raw, "<!--") {
				write(raw) // such as <?php
			}
		default:
			tag, hasAttrs := tokens.TagName()
			name := string(tag)
			look := layouts[name[strings.IndexByte(name, ':')+1:]]
			if look != hidden || !closed[name] || kind != html.StartTagToken {
				tokens.NextIsNotRawText()
			}
			if closed[name] && kind == html.StartTagToken {
				opened[name] = true
			}
			before := source[:offset-len(raw)]
			paired := opened[name] || closed[name] && (isHTML || before != "" && !strings.HasSuffix(before, " "))
			evident := paired || name == "br" || strings.Contains(raw, `="`) || strings.Contains(raw, "='")
			// A tag that stands like a word, in a text where none is closed, is being talked about.
			mentioned := len(closed) == 0 && strings.HasSuffix(before, " ") && name != "p" && name != "hr" && name != "li" &&
				strings.IndexAny(source[offset:min(offset+1, len(source))], " ,.") == 0
			likely := isHTML && !hasAttrs && !mentioned || strings.Contains(raw, "=") || kind == html.SelfClosingTagToken
			if !evident && (look == unknown || !likely) {
				write(Unescape(raw))
				continue
			}
			tagged = true
			switch {
			case kind == html.EndTagToken && name == hiding:
				hiding = ""
			case kind == html.StartTagToken && look == hidden && hiding == "" && (closed[name] || name == "style"):
				hiding = name
			case kind == html.StartTagToken && (name == "code" || name == "pre"):
				code++
			case kind == html.EndTagToken && (name == "code" || name == "pre"):
				code = max(code-1, 0)
			}
			if look >= block {
				write(" ")
			}
		}
	}
	return out.String(), tagged
}

// endTags returns the names that have an end tag in source.
func endTags(source string) map[string]bool {
	const maxNames, maxName = 200, 40
	names := map[string]bool{}
	for found := true; found && len(names) < maxNames; {
		if _, source, found = strings.Cut(source, "</"); found {
			if end := strings.IndexByte(source[:min(len(source), maxName)], '>'); end > 0 {
				names[strings.ToLower(strings.TrimSpace(source[:end]))] = true
			}
		}
	}
	return names
}
