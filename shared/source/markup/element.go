package markup

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// Attrs are the attributes of a tag. Their names are in lower case, with their prefixes.
type Attrs []html.Attribute

// ReadAttrs returns the first attributes of the tag whose name the tokenizer has just given.
func ReadAttrs(tokens *html.Tokenizer, most int) Attrs {
	var attrs Attrs
	for more := true; more && len(attrs) < most; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		attrs = append(attrs, html.Attribute{Key: string(key), Val: string(bytes.TrimSpace(value))})
	}
	return attrs
}

// Get returns an attribute's value, or "".
func (a Attrs) Get(name string) string {
	for _, attr := range a {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

// Content undoes XML's escaping of what stands between a start tag and its end tag. Tags stay as written.
func Content(inner string) string {
	if !strings.Contains(inner, cdataStart) {
		return trim(Unescape(inner))
	}
	var out strings.Builder
	for rest := inner; rest != ""; {
		var escaped, literal string
		escaped, rest, _ = strings.Cut(rest, cdataStart)
		literal, rest, _ = strings.Cut(rest, cdataEnd)
		out.WriteString(Unescape(escaped))
		out.WriteString(literal)
	}
	return trim(out.String())
}

// trim removes XML's white space. Unicode's would take U+0085 too, which in a feed is an ellipsis.
func trim(s string) string { return strings.Trim(s, " \t\r\n") }
