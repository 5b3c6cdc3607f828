// Package markup turns XML and HTML, as publishers really write them, into text.
//
// Decode makes text of a document's bytes. Plain and Loose take the tags out of a piece of HTML, and Unescape and
// Content undo escaping alone. It stands on the HTML tokenizer, which has an answer for any input.
package markup

import (
	"html"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"feedme/shared/domain"
)

var (
	// mime.ParseMediaType refuses a whole header over a repeated or stray parameter.
	headerCharset = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w:.-]+)`)
	// A declaration may follow a server's warning, but one within CDATA or JSON is only quoted.
	declaration = regexp.MustCompile(`<\?xml\s(?:[^>]*encoding\s*=\s*["']([\w:.-]+))?|<!\[CDATA\[|\{\s*"`)
)

// Decode turns a document into text by its byte-order mark, else the charset of contentType, else
// its XML declaration, else as UTF-8: the order of RFC 7303.
func Decode(body []byte, contentType string) string { return DecodeString(string(body), contentType) }

// DecodeString is Decode for bytes that are held in a string. Where they are UTF-8 already, it copies nothing.
func DecodeString(body, contentType string) string {
	const maxProlog = 32 << 10
	encoding := unicode.UTF8
	if label := declaration.FindStringSubmatch(body[:min(len(body), maxProlog)]); label != nil {
		// A declaration that can be read as ASCII is not in UTF-16, whatever .NET wrote there.
		if named, name := charset.Lookup(label[1]); named != nil && !strings.HasPrefix(name, "utf-16") {
			encoding = named
		}
	}
	if label := headerCharset.FindStringSubmatch(contentType); label != nil {
		if named, _ := charset.Lookup(label[1]); named != nil {
			encoding = named
		}
	}
	text, _, _ := transform.String(unicode.BOMOverride(encoding.NewDecoder()), body) // it replaces what it cannot read
	return text
}

// DecodeFile is Decode for a file that a user gives, and so can save again. It refuses one whose bytes are not in
// the encoding that it declares, or in UTF-8 if it declares none.
func DecodeFile(file []byte) (string, error) {
	content := Decode(file, "")
	isUTF8 := utf8.Valid(file)
	if damage := strings.IndexRune(content, utf8.RuneError); damage >= 0 && !isUTF8 {
		return "", domain.ErrInvalid.Errorf("line %d is not UTF-8, nor in an encoding that the file declares; "+
			"save or export the file again as UTF-8", 1+strings.Count(content[:damage], "\n"))
	}
	// Text in another encoding is almost never valid UTF-8 by chance, unless it is ASCII.
	isASCII := utf8.RuneCount(file) == len(file)
	if isUTF8 && !isASCII && content != strings.TrimPrefix(string(file), "\uFEFF") {
		return "", domain.ErrInvalid.Errorf(
			`the file is in UTF-8, but declares another encoding; write encoding="UTF-8" in its first line`)
	}
	return content, nil
}

// Unescape replaces the character references of XML and HTML. It insists on the semicolon, which
// html.UnescapeString does not, so that the &copy=1 of an address stays.
func Unescape(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		i := strings.IndexByte(s, '&')
		if i < 0 {
			out.WriteString(s)
			return out.String()
		}
		character, length := reference(s[i:])
		out.WriteString(s[:i])
		out.WriteString(character)
		s = s[i+length:]
	}
}

// reference reads the character reference that s begins with, or else just its ampersand.
func reference(s string) (character string, length int) {
	const longest = len("&CounterClockwiseContourIntegral;")
	s = s[:strings.IndexByte(s[:min(len(s), longest)], ';')+1]
	switch s {
	case "&lt;":
		return "<", len(s)
	case "&gt;":
		return ">", len(s)
	case "&amp;":
		return "&", len(s)
	case "&quot;":
		return `"`, len(s)
	}
	if s != "" && !strings.ContainsAny(s[1:], "& ") {
		// If the semicolon is left over, then only a prefix was a name.
		character = html.UnescapeString(s)
		if character == ";" || !strings.HasSuffix(character, ";") {
			return character, len(s)
		}
	}
	return "&", 1
}
