package feed

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// These bound the memory that a document can claim.
const (
	maxDepth    = 64 // deeper elements become siblings
	maxAttrs    = 64
	maxTagName  = 200
	maxElements = 50_000 // of one entry, or around the entries; later ones are left out
	maxRebased  = 8      // uses of xml:base in one entry, each of which copies the base
	batchBytes  = 32 << 10
)

// mender is the pass before gofeed. It writes a document again as XML that gofeed can survive: without the text
// around the root, with every element closed, and with only the characters that XML allows. It reads with the
// HTML tokenizer, which has an answer for any input and expands no entity that a document defines.
//
// gofeed holds all that it has read in memory, at many times its size, so it is given a few entries at a time.
type mender struct {
	source  string
	address *url.URL
	// parseEntries is called with each batch of entries, as a feed of those alone.
	parseEntries func(*xmlFormat, []byte) error

	format   *xmlFormat        // known once the root has begun
	out      []byte            // what stands around the entries, and then the present entry
	batch    []byte            // the finished entries that gofeed has not had yet
	kept     keptTexts         // the long texts of those entries and of the present one
	open     []element         // the root first
	prefixes map[string]string // the usual prefix for each one that the document declares
	natives  []string          // the native elements that the present entry has had
	nodes    int               // elements and attributes read
	written  int               // elements in out
	rebased  int               // how often the present entry has used xml:base
}

// element is an element whose end is awaited.
type element struct {
	tag   string // as the document has it, in lower case
	name  string // with the usual prefix for its namespace
	as    string // as it is written for gofeed, or empty if it is left out
	attrs markup.Attrs
	kind  elementKind

	defaultPrefix string
	base          *url.URL // what xml:base says here, or nil
	inText        bool     // it lies within a title, a summary, an author or a tag
	hasChildren   bool
	isPerson      bool // it has a child such as <name>

	// Where its content begins in the source, where it and its content begin in out, and mender.written then.
	sourceAt, tagAt, contentAt, writtenBefore int
}

type elementKind int

const (
	otherElement elementKind = iota
	container                // the root, <channel> or <items>
	entryElement
)

// mend reads the document, and returns what is left of it without its entries.
func (m *mender) mend() ([]byte, error) {
	tokens := html.NewTokenizer(strings.NewReader(m.source))
	tokens.AllowCDATA(true)
	offset := 0
	for m.format == nil || len(m.open) > 0 {
		token := tokens.Next()
		from := offset
		offset += len(tokens.Raw())
		var err error
		switch {
		case token == html.ErrorToken && m.format == nil:
			err = errNotFeed
		case token == html.ErrorToken:
			err = errTruncated
		case token == html.StartTagToken || token == html.SelfClosingTagToken:
			err = m.startTag(tokens, from, offset)
		case token == html.EndTagToken:
			err = m.endTag(tokens, from)
		}
		if err != nil {
			return nil, err
		}
	}
	return m.format.wrap(m.out), m.flushBatch()
}

// startTag opens the element whose start tag lies between two offsets of the source.
func (m *mender) startTag(tokens *html.Tokenizer, from, to int) error {
	tag, hasAttrs := tagName(tokens)
	if m.format == nil {
		m.format = formats[tag[strings.IndexByte(tag, ':')+1:]]
		if m.format == nil {
			return nil // a server's warning before the root
		}
	}
	tokens.NextIsNotRawText() // in XML, <title> and <script> are elements like any other

	e := element{tag: tag, sourceAt: to}
	if hasAttrs {
		e.attrs = markup.ReadAttrs(tokens, maxAttrs)
	}
	m.nodes += 1 + len(e.attrs)
	if m.nodes > maxNodes {
		return errTooDense
	}
	if len(m.open) == maxDepth {
		m.abandon()
	}
	m.place(&e)
	m.writeStart(&e)
	m.open = append(m.open, e)

	// The tokenizer, as HTML has it, takes the slash of <a b=c/> for part of the value.
	if strings.HasSuffix(m.source[from:to], "/>") {
		return m.close(to)
	}
	return nil
}

// endTag closes the element that an end tag names, and any left open within it. A stray end tag is ignored.
func (m *mender) endTag(tokens *html.Tokenizer, at int) error {
	tag, _ := tagName(tokens)
	depth := len(m.open) - 1
	for depth >= 0 && m.open[depth].tag != tag {
		depth--
	}
	for depth >= 0 && len(m.open) > depth {
		innermost := len(m.open) - 1
		if innermost > depth && m.open[innermost].kind == otherElement {
			m.abandon()
		} else if err := m.close(at); err != nil {
			return err
		}
	}
	return nil
}

func tagName(tokens *html.Tokenizer) (name string, hasAttrs bool) {
	raw, hasAttrs := tokens.TagName()
	return string(raw[:min(len(raw), maxTagName)]), hasAttrs
}

// place works out what an element is, from its name and the elements around it.
func (m *mender) place(e *element) {
	parent := &element{kind: container}
	if len(m.open) > 0 {
		parent = &m.open[len(m.open)-1]
	}
	e.defaultPrefix = parent.defaultPrefix
	e.name = m.usualName(e)
	m.dropOwnPrefixes(e)
	e.inText = parent.inText || mayHoldMarkup(parent.name)
	e.base = parent.base
	if declared := e.attrs.Get("xml:base"); declared != "" && !e.inText {
		e.base = m.resolveBase(parent.base, declared)
	}
	if slices.Contains([]string{"name", "email", "uri"}, e.name) {
		parent.isPerson = true
	}

	switch {
	case len(m.open) == 0, parent.kind == container && (e.name == "channel" || e.name == "items"):
		e.kind = container
	case parent.kind == container && (e.name == "item" || e.name == "entry"):
		e.kind = entryElement
	case m.written < maxElements && isXMLName(e.name):
		e.as = m.nameForGofeed(e, parent.kind)
	}
}

func (m *mender) resolveBase(outer *url.URL, declared string) *url.URL {
	if outer == nil {
		outer = m.address
	}
	m.rebased++
	if m.rebased > maxRebased || len(declared) > domain.MaxURLBytes {
		return outer
	}
	inner, err := outer.Parse(declared)
	if err != nil || len(inner.Path) > domain.MaxURLBytes {
		return outer
	}
	return inner
}

// close ends the innermost element at an offset of the source.
func (m *mender) close(end int) error {
	e := m.pop()
	if len(m.open) > 0 {
		m.open[len(m.open)-1].hasChildren = true
	}
	if e.kind == entryElement {
		return m.finishEntry(e)
	}
	if e.as == "" {
		return nil
	}
	if !e.hasChildren || holdsOnlyText(e) {
		m.out = m.out[:e.contentAt]
		m.written = e.writtenBefore + 1
		m.writeText(e, m.source[e.sourceAt:end])
	}
	m.write("</", e.as, ">")
	return nil
}

// abandon ends the innermost element, which had no end tag, like <br> or a careless <enclosure>. It holds the
// text up to the next tag. The elements that followed were not inside it, so they move up to its parent.
func (m *mender) abandon() {
	e := m.pop()
	if e.as == "" {
		return
	}
	followers := slices.Clone(m.out[e.contentAt:])
	m.out = m.out[:e.contentAt]
	content, _, _ := strings.Cut(m.source[e.sourceAt:], "<")
	e.hasChildren = false
	m.writeText(e, content)
	m.write("</", e.as, ">")
	m.out = append(m.out, followers...)
}

func (m *mender) pop() *element {
	e := &m.open[len(m.open)-1]
	m.open = m.open[:len(m.open)-1]
	return e
}

// finishEntry moves an entry that has ended to the batch.
func (m *mender) finishEntry(e *element) error {
	if about := e.attrs.Get("rdf:about"); about != "" { // gofeed drops an item's attributes
		m.write("<about>", html.EscapeString(legalXML(about)), "</about>")
	}
	m.write("</", m.format.entry, ">")
	m.batch = append(m.batch, m.out[e.tagAt:]...)
	m.out = m.out[:e.tagAt]
	m.written = e.writtenBefore
	m.rebased = 0
	if len(m.batch)+m.kept.bytes < batchBytes {
		return nil
	}
	return m.flushBatch()
}

func (m *mender) flushBatch() error {
	document := m.format.wrap(m.batch)
	m.batch = m.batch[:0]
	err := m.parseEntries(m.format, document)
	m.kept = keptTexts{}
	return err
}
