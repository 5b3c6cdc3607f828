package examples

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"feedme/shared/internal/text"
)

// maxBibValue is the most of a value that is kept. It also stops abbreviations that are made of each other from
// growing without end.
const maxBibValue = 4 << 10

var (
	// Anything between entries is a comment, as is the rest of a line after a percent sign.
	bibStart = regexp.MustCompile(`%.*|@([A-Za-z]+)\s*([{(])`)
	bibKey   = regexp.MustCompile(`^[^,{}=]*,`)
	// A field's name may have spaces, as Web of Science writes them.
	bibName = regexp.MustCompile(`^([^=,{}"@]+?)\s*=`)
	bibWord = regexp.MustCompile(`^[^\s,#{}()"]+`)
)

// A bibParser reads BibTeX and BibLaTeX.
type bibParser struct {
	rest          string
	abbreviations map[string]string // of @string
}

func readBibTeX(content string, c *collector) error {
	p := &bibParser{rest: content, abbreviations: map[string]string{}}
	end := 0 // where the next entry that stands apart begins
	for {
		start := p.take(bibStart)
		if start == nil {
			return nil
		}
		kind := strings.ToLower(start[1])
		if kind == "" || kind == "preamble" {
			continue
		}
		if kind == "comment" {
			p.delimited(closerOf(start[2]))
			continue
		}
		offset := len(content) - len(p.rest)
		// A stray brace must not take the later entries with it, so the parser sees only this one.
		if end < offset {
			end = offset + nextEntry(p.rest)
		}
		p.rest = content[offset:end]
		key := strings.Trim(bibKey.FindString(p.rest), ", \t\n")
		fields, ok := p.fields(closerOf(start[2]))
		if !ok {
			p.rest = content[end:]
			if err := c.leaveOut(func() string { return brokenEntry(key, lineAt(content, offset)) }); err != nil {
				return err
			}
			continue
		}
		p.rest = content[end-len(p.rest):]
		if kind == "string" {
			for name, value := range fields {
				p.abbreviations[name] = value
			}
			continue
		}
		if err := c.add(bibEntry(fields)); err != nil {
			return err
		}
	}
}

var bibNext = regexp.MustCompile(`^@[A-Za-z]+[ \t]*[{(]\s*[^,(){}=@]*[,=]`)

// nextEntry returns where the next entry begins, which is at the start of a line or after the end of another.
// If there is none, it returns the length of the text.
func nextEntry(rest string) int {
	for at := 0; ; at++ {
		offset := strings.IndexByte(rest[at:], '@')
		if offset < 0 {
			return len(rest)
		}
		at += offset
		before := strings.TrimRight(rest[:at], " \t,")
		standsApart := before != "" && strings.ContainsAny(before[len(before)-1:], "\n})")
		if standsApart && bibNext.MatchString(rest[at:]) {
			return at
		}
	}
}

func brokenEntry(key string, line int) string {
	name := "the BibTeX entry"
	if key != "" {
		name += " “" + text.Shorten(text.Line(key), 60) + "”"
	}
	return fmt.Sprintf("%s on line %d cannot be read; check its braces, quotation marks and commas", name, line)
}

func bibEntry(fields map[string]string) entry {
	title := cmp.Or(fields["title"], fields["booktitle"])
	if fields["subtitle"] != "" {
		title += ": " + fields["subtitle"]
	}
	return entry{
		title:   plainLaTeX(title),
		summary: plainLaTeX(cmp.Or(fields["abstract"], fields["abstractnote"])),
		url:     strings.ReplaceAll(cmp.Or(fields["url"], doiURL(fields["doi"])), `\`, ""),
	}
}

func closerOf(opener string) byte {
	if opener == "(" {
		return ')'
	}
	return '}'
}

// fields reads the rest of an entry. Names are put in lower case.
func (p *bibParser) fields(closer byte) (fields map[string]string, ok bool) {
	fields = map[string]string{}
	p.take(bibKey)
	for {
		if p.skip(closer) {
			return fields, true
		}
		if p.skip(',') {
			continue
		}
		name := p.take(bibName)
		if name == nil {
			return nil, false
		}
		value, ok := p.value()
		if !ok {
			return nil, false
		}
		fields[strings.ToLower(name[1])] = value
	}
}

// value reads parts that are joined by #. Each is in braces or quotation marks, or is a number or an abbreviation.
func (p *bibParser) value() (value string, ok bool) {
	for {
		part, ok := p.part()
		if !ok {
			return "", false
		}
		value += part[:min(len(part), maxBibValue-len(value))]
		if !p.skip('#') {
			return value, true
		}
	}
}

func (p *bibParser) part() (part string, ok bool) {
	if p.skip('{') {
		return p.delimited('}')
	}
	if p.skip('"') {
		return p.delimited('"')
	}
	word := p.take(bibWord)
	if word == nil {
		return "", true // as in "month = ,"
	}
	return cmp.Or(p.abbreviations[strings.ToLower(word[0])], word[0]), true
}

// delimited reads up to a closer that is outside any braces.
func (p *bibParser) delimited(closer byte) (inside string, ok bool) {
	depth := 0
	for i := 0; i < len(p.rest); i++ {
		switch character := p.rest[i]; {
		case character == '\\':
			i++ // what follows is escaped
		case character == closer && depth == 0:
			inside = p.rest[:i]
			p.rest = p.rest[i+1:]
			return inside, true
		case character == '{':
			depth++
		case character == '}':
			depth--
		}
	}
	p.rest = ""
	return "", false
}

// take moves past the first match of a pattern, and returns it with its groups. Without a match it returns nil.
func (p *bibParser) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(p.rest)
	if match != nil {
		_, p.rest, _ = strings.Cut(p.rest, match[0])
	}
	return match
}

// skip moves past space and comments, and then past the character if it is next.
func (p *bibParser) skip(character byte) bool {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	for strings.HasPrefix(p.rest, "%") {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	}
	rest, found := strings.CutPrefix(p.rest, string(character))
	p.rest = rest
	return found
}
