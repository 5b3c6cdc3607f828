package markup

import (
	"strings"

	"feedme/shared/domain"

	"golang.org/x/net/html"
)

// layout is what an element does to the text in and around it.
type layout uint8

const (
	unknown layout = iota
	inline
	block  // parts the words around it
	hidden // its content is not for reading
	gloss  // a ruby reading, which spells the word before it a second time
)

var layouts = func() map[string]layout {
	all := map[string]layout{}
	for kind, names := range map[layout]string{
		inline: "a abbr acronym b bdi bdo big cite code del dfn em font i ins kbd label mark nobr q rb ruby s " +
			"samp small span strike strong sub sup time tt u var wbr",
		block: "address area article aside audio blockquote body br button caption center col colgroup dd " +
			"details div dl dt embed figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html img input " +
			"li link main meta nav noscript object ol option p param picture pre section source summary table " +
			"tbody td tfoot th thead tr track ul video",
		hidden: "head iframe script style svg template",
		gloss:  "rp rt rtc",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = kind
		}
	}
	return all
}()

// Plain returns the text of HTML, up to about domain.MaxTextBytes. Angle brackets that are part of the wording,
// as in Vec<String> or a<b, stay, and HTML that was escaped twice is read as if escaped once.
func Plain(source string) string { return plain(source, true) }

// Loose is Plain for text that may or may not be HTML, such as an RSS title. A bare tag that is never
// closed counts as wording, as in "the <details> element", and so does the end tag of "a stray </div>".
func Loose(source string) string { return plain(source, false) }

func plain(source string, isHTML bool) string {
	source = withoutCDATA(source)
	hasEscapedTags := strings.Contains(source, "&lt;")
	if !hasEscapedTags && !strings.Contains(source, "<") {
		return Unescape(Unescape(source))
	}
	text, hadTags := strip(source, isHTML)
	if !hadTags && hasEscapedTags && (strings.Contains(text, "</") || strings.Contains(text, "/>")) {
		text, _ = strip(Unescape(source), false)
	}
	return text
}

// withoutCDATA unwraps a text that is one CDATA section. A publisher's template wrote the markers, and its XML
// library then escaped them, so what they hold is HTML like any other.
func withoutCDATA(source string) string {
	inner, wrapped := strings.CutPrefix(trim(source), cdataStart)
	if !wrapped {
		return source
	}
	inner, after, _ := strings.Cut(inner, cdataEnd)
	if after != "" {
		return source
	}
	return inner
}

// stripper takes the tags out of one text.
type stripper struct {
	isHTML bool
	// closed has the names with an end tag anywhere in the source, and is true once the start tag was read.
	closed map[string]bool

	out     strings.Builder
	length  int    // of out, without white space
	hadTags bool   // whether any real tag was removed
	hiding  string // the hidden element whose end is awaited
	inGloss bool
	inCode  int // how deep in <code> and <pre>, where &amp;lt; is meant as written
}

// tag is what the tokenizer took for a tag.
type tag struct {
	kind     html.TokenType
	name     string
	layout   layout
	hasAttrs bool
	// raw is the tag as written, and before and after are the rest of the source.
	before, raw, after string
}

func strip(source string, isHTML bool) (text string, hadTags bool) {
	s := stripper{isHTML: isHTML, closed: endTags(source)}
	s.out.Grow(min(len(source), domain.MaxTextBytes))
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	for offset := 0; s.length < domain.MaxTextBytes; {
		kind := tokens.Next()
		from := offset
		offset += len(tokens.Raw())
		raw := source[from:offset]
		switch kind {
		case html.ErrorToken:
			// What is left is either wording, as in "a<b", or a tag that an excerpt cut short.
			if !strings.Contains(raw, `="`) && !strings.HasPrefix(raw, "</") {
				s.write(Unescape(raw))
			}
			return s.out.String(), s.hadTags
		case html.TextToken:
			s.text(raw)
		case html.CommentToken, html.DoctypeToken:
			if !isHTML && !strings.HasPrefix(raw, "<!--") {
				s.write(raw) // such as <?php
			}
		default:
			name, hasAttrs := tokens.TagName()
			t := tag{kind: kind, name: string(name), hasAttrs: hasAttrs}
			t.before = source[:from]
			t.raw = raw
			t.after = source[offset:]
			t.layout = layouts[t.name[strings.IndexByte(t.name, ':')+1:]]
			_, isClosed := s.closed[t.name]
			if t.layout != hidden || !isClosed || kind != html.StartTagToken {
				tokens.NextIsNotRawText()
			}
			s.tag(t, isClosed)
		}
	}
	return s.out.String(), s.hadTags
}

func (s *stripper) write(text string) {
	if s.hiding == "" && !s.inGloss {
		s.out.WriteString(text)
		s.length += len(strings.TrimSpace(text))
	}
}

func (s *stripper) text(raw string) {
	literal, isCDATA := strings.CutPrefix(raw, cdataStart)
	switch {
	case isCDATA:
		s.write(strings.TrimSuffix(literal, cdataEnd))
	case s.inCode > 0:
		s.write(Unescape(raw))
	default:
		s.write(Unescape(Unescape(raw)))
	}
}

func (s *stripper) tag(t tag, isClosed bool) {
	starts := t.kind == html.StartTagToken
	ends := t.kind == html.EndTagToken
	if isClosed && starts {
		s.closed[t.name] = true
	}
	if !s.isMarkup(t, isClosed) {
		s.write(Unescape(t.raw))
		return
	}
	s.hadTags = true

	isCode := t.name == "code" || t.name == "pre"
	switch {
	case ends && t.name == s.hiding:
		s.hiding = ""
	case starts && t.layout == hidden && s.hiding == "" && (isClosed || t.name == "style"):
		s.hiding = t.name
	case starts && isCode:
		s.inCode++
	case ends && isCode:
		s.inCode = max(s.inCode-1, 0)
	}
	// A reading needs no end tag: the next base text, or the end of the ruby, ends it too.
	if t.layout == gloss || t.layout == block || t.name == "rb" || t.name == "ruby" {
		s.inGloss = starts && t.layout == gloss
	}
	if t.layout == block || t.layout == hidden {
		s.write(" ")
	}
}

// isMarkup tells a real tag from wording that looks like one.
func (s *stripper) isMarkup(t tag, isClosed bool) bool {
	afterSpace := strings.HasSuffix(t.before, " ")
	paired := s.closed[t.name] || isClosed && (s.isHTML || t.before != "" && !afterSpace)
	hasQuotedAttr := strings.Contains(t.raw, `="`) || strings.Contains(t.raw, "='")
	_, hasRuby := s.closed["ruby"]
	switch {
	case paired, hasQuotedAttr, t.name == "br", hasRuby && (t.layout == gloss || t.name == "rb"):
		return true
	case t.layout == unknown, t.layout == gloss:
		return false
	case strings.Contains(t.raw, "="), t.kind == html.SelfClosingTagToken:
		return true
	}
	// A tag that stands like a word, in a text where none is closed, is being talked about.
	standsLikeWord := afterSpace && t.after != "" && strings.ContainsAny(t.after[:1], " ,.")
	needsNoEnd := t.name == "p" || t.name == "hr" || t.name == "li"
	mentioned := standsLikeWord && len(s.closed) == 0 && !needsNoEnd
	return s.isHTML && !t.hasAttrs && !mentioned
}

// endTags returns the names that have an end tag in source, each mapped to false.
func endTags(source string) map[string]bool {
	const maxNames, maxName = 200, 40
	names := map[string]bool{}
	for len(names) < maxNames {
		_, rest, found := strings.Cut(source, "</")
		if !found {
			break
		}
		if end := strings.IndexByte(rest[:min(len(rest), maxName)], '>'); end > 0 {
			names[strings.ToLower(strings.TrimSpace(rest[:end]))] = false
		}
		source = rest
	}
	return names
}
