package markup

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// The ways in which Walk can fail to find a whole document.
var (
	ErrNoRoot    = errors.New("no root element")
	ErrTruncated = errors.New("the root element is not closed")
	ErrTooMany   = errors.New("too many elements and attributes")
)

// MaxNodes is how many elements and attributes a document may have, which bounds the time that it can claim.
const MaxNodes = 1_000_000

// These bound the memory that a document can claim.
const (
	maxDepth    = 64 // deeper elements become siblings
	maxAttrs    = 64
	maxElements = 50_000 // kept at one time; later ones are visited, but are nobody's children
)

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// Element is an element of a document. Its names are in lower case, with their prefixes.
type Element struct {
	Name     string
	Attrs    []html.Attribute
	Parent   *Element
	Children []*Element
	// Inner is all between the start tag and the end tag, as written.
	Inner string
	// Offset is where Inner begins in the document.
	Offset int

	size int // the elements kept below this one
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	for _, attr := range e.Attrs {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

// Text returns the element's content with XML's escaping undone. Tags within it stay as written.
func (e *Element) Text() string {
	if !strings.Contains(e.Inner, cdataStart) {
		return strings.TrimSpace(Unescape(e.Inner))
	}
	var out strings.Builder
	for rest := e.Inner; rest != ""; {
		var escaped, literal string
		escaped, rest, _ = strings.Cut(rest, cdataStart)
		literal, rest, _ = strings.Cut(rest, cdataEnd)
		out.WriteString(Unescape(escaped))
		out.WriteString(literal)
	}
	return strings.TrimSpace(out.String())
}

// Walk reads the first element whose name, less any prefix, is one of roots, and ignores whatever a
// server printed around it. It calls visit at the end of each element below the root. An element
// that visit has taken is not kept among its parent's children, so a long document needs little memory.
func Walk(document string, roots []string, visit func(*Element) (taken bool, err error)) (*Element, error) {
	w := walker{document: document, visit: visit}
	tokens := html.NewTokenizer(strings.NewReader(document))
	tokens.AllowCDATA(true)
	for w.err == nil {
		kind := tokens.Next()
		from := w.offset
		w.offset += len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			if w.open == nil {
				return nil, ErrNoRoot
			}
			return nil, ErrTruncated
		case html.StartTagToken, html.SelfClosingTagToken:
			name, hasAttrs := tagName(tokens)
			if w.open == nil && !slices.Contains(roots, string(name[slices.Index(name, ':')+1:])) {
				continue
			}
			tokens.NextIsNotRawText() // in XML, <title> and <script> are elements like any other
			if w.depth == maxDepth {
				w.close(w.open, from)
			}
			w.open = &Element{Name: string(name), Parent: w.open, Offset: w.offset}
			w.depth++
			for hasAttrs && len(w.open.Attrs) < maxAttrs {
				var key, value []byte
				key, value, hasAttrs = tokens.TagAttr()
				w.open.Attrs = append(w.open.Attrs, html.Attribute{Key: string(key), Val: string(bytes.TrimSpace(value))})
			}
			if w.nodes += 1 + len(w.open.Attrs); w.nodes > MaxNodes {
				return nil, ErrTooMany
			}
			// The tokenizer, as HTML has it, takes the slash of <a b=c/> for part of the value.
			if strings.HasSuffix(document[from:w.offset], "/>") {
				w.close(w.open, w.offset)
			}
		case html.EndTagToken:
			name, _ := tagName(tokens)
			for e := w.open; e != nil; e = e.Parent {
				if e.Name == string(name) {
					w.close(e, from)
					break
				}
			}
		}
		if w.root != nil {
			break
		}
	}
	return w.root, w.err
}

// tagName cuts a name short, since a reader may look at it again for each element within.
func tagName(tokens *html.Tokenizer) (name []byte, hasAttrs bool) {
	const maxName = 200
	name, hasAttrs = tokens.TagName()
	return name[:min(len(name), maxName)], hasAttrs
}

type walker struct {
	document string
	visit    func(*Element) (bool, error)
	offset   int
	open     *Element
	depth    int
	nodes    int
	kept     int
	root     *Element // once it is closed
	err      error
}

// close ends an element, and any left open within it, at an offset of the document.
func (w *walker) close(target *Element, end int) {
	for done := false; !done && w.err == nil; {
		e := w.open
		done = e == target
		w.open, w.depth = e.Parent, w.depth-1
		e.Inner = w.document[e.Offset:end]
		if e.Parent == nil {
			w.root = e
			return
		}
		var taken bool
		if taken, w.err = w.visit(e); taken || w.kept >= maxElements {
			w.kept -= e.size
			continue
		}
		w.kept++
		e.Parent.size += e.size + 1
		e.Parent.Children = append(e.Parent.Children, e)
		if !done {
			// It had no end tag, like <br> or a careless <enclosure>, so what followed was not inside it.
			e.Inner, _, _ = strings.Cut(e.Inner, "<")
			e.Parent.Children = append(e.Parent.Children, e.Children...)
			e.Children = nil
		}
	}
}
