package config

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Parse reads a file. The YAML library's own decoding would name Go's types, round numbers and drop a
// leading "!", so the tree is walked here.
func Parse(content []byte) (file File, err error) {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // decoders replace what they cannot read
	p := parser{lines: strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n")}
	if i := slices.IndexFunc(p.lines, func(line string) bool { return !utf8.ValidString(line) }); i >= 0 {
		return file, Mistakes{{i + 1, "this is not UTF-8; save the file as UTF-8"}}
	}
	switch found, err := documents(p.lines); {
	case err != nil:
		return file, Mistakes{syntaxMistake(p.lines, err)}
	case len(found) == 0:
		return file, Mistakes{{1, `the file is empty; "feedme export config" writes one to start from`}}
	case len(found) > 1:
		return file, Mistakes{{found[1].Line, "a second document starts here; remove the --- and join the two"}}
	default:
		p.entry(found[0], reflect.ValueOf(&file).Elem())
		return file, p.orNil()
	}
}

type parser struct {
	lines []string
	Mistakes
}

func absent(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// entry fills a struct from a mapping.
func (p *parser) entry(node *yaml.Node, into reflect.Value) {
	noun, lines := strings.ToLower(into.Type().Name()), Lines{"": node.Line}
	if field := into.FieldByName("Lines"); field.IsValid() {
		field.Set(reflect.ValueOf(lines))
	}
	var names []string
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(into.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			names, fields[name] = append(names, name), field
		}
	}
	if node.Kind == yaml.ScalarNode && (noun == "feed" || noun == "inbox") {
		p.value(node, into.Field(0), names[0]) // short for an entry with only its url or name
		return
	}
	for name, value := range p.mapping(node, "the "+noun+" must have fields such as "+names[0]+":") {
		field, known := fields[name]
		if !known {
			p.add(keyLine(node, name), "the %s cannot have %q; its fields are %s", noun, text.Shorten(name, 40), strings.Join(names, ", "))
			continue
		}
		lines[name] = value.Line
		target := into.FieldByIndex(field.Index)
		p.value(&value, target, name)
		if choices := field.Tag.Get("oneof"); choices != "" && !target.IsZero() {
			if target.SetString(strings.ToLower(target.String())); !slices.Contains(strings.Split(choices, ","), target.String()) {
				p.add(value.Line, "%s must be one of %s", name, strings.ReplaceAll(choices, ",", ", "))
			}
		}
	}
}

func keyLine(mapping *yaml.Node, name string) int {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0].Line
		}
	}
	return mapping.Line
}

// mapping leaves merge keys and repeated keys to the library.
func (p *parser) mapping(node *yaml.Node, complaint string) (values map[string]yaml.Node) {
	if node.Kind != yaml.MappingNode {
		p.add(node.Line, "%s", complaint)
		return nil
	}
	if err := node.Decode(&values); err != nil {
		p.Mistakes = append(p.Mistakes, mistakeOf(err, node.Line))
	}
	return values
}

func (p *parser) value(node *yaml.Node, into reflect.Value, name string) {
	node = cmp.Or(node.Alias, node)
	switch kind := into.Kind(); {
	case p.tagged(node):
		p.add(node.Line, "YAML does not read a ! at the start of %s as text; put the whole value in single quotes", name)
	case absent(node):
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		p.value(node, into.Elem(), name)
	case kind == reflect.Struct:
		p.entry(node, into)
	case kind == reflect.Slice:
		p.list(node, into, name)
	case kind == reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for key, value := range p.mapping(node, name+" must have a NAME: VALUE on each line") {
			member := reflect.New(into.Type().Elem()).Elem()
			p.value(&value, member, key)
			into.SetMapIndex(reflect.ValueOf(key), member)
		}
	case node.Kind != yaml.ScalarNode:
		p.add(node.Line, "%s must be one value; put it in single quotes if it has brackets or a colon", name)
	case node.Style == 0 && node.LineComment != "" && strings.Count(node.Value, `"`)%2 == 1:
		p.add(node.Line, "YAML reads the # in %s as the start of a comment; put the whole value in single quotes", name)
	case kind == reflect.String:
		into.SetString(strings.TrimSpace(node.Value))
	case kind == reflect.Bool:
		word := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(node.Value))
		if into.SetBool(word%2 == 1); word < 0 {
			p.add(node.Line, "%s must be true or false", name)
		}
	default:
		n, err := strconv.ParseUint(node.Value, 10, 31)
		if into.SetInt(int64(n)); err != nil {
			p.add(node.Line, "%s must be a whole number, in digits only", name)
		}
	}
}

// tagged finds the rule "! has(...)", which YAML would hand over without its negation.
func (p *parser) tagged(node *yaml.Node) bool {
	if node.Kind != yaml.ScalarNode || node.Line > len(p.lines) {
		return false
	}
	line := p.lines[node.Line-1]
	if !strings.Contains(line, "!") {
		return false
	}
	characters := []rune(line)
	written := string(characters[min(node.Column-1, len(characters)):])
	return strings.HasPrefix(written, "!") && !strings.HasPrefix(written, "!!")
}

// longest has the server's limit on each list.
var longest = map[string]int{
	"destinations": domain.MaxDestinations, "feeds": domain.MaxSubscriptions, "inboxes": domain.MaxSubscriptions,
	"rules": domain.MaxRules, "to": domain.MaxDestinations, "topics": 20,
}

func (p *parser) list(node *yaml.Node, into reflect.Value, name string) {
	members := node.Content
	switch {
	case node.Kind == yaml.ScalarNode && into.Type().Elem().Kind() == reflect.String:
		for member := range strings.SplitSeq(node.Value, ",") {
			members = append(members, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: member, Line: node.Line, Column: node.Column})
		}
	case node.Kind != yaml.SequenceNode:
		p.add(node.Line, `%s must be a list, with "- " before each entry`, name)
		return
	}
	if len(members) > longest[name] {
		p.add(members[longest[name]].Line, "%s has more than the limit of %d entries", name, longest[name])
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), 0, len(members)))
	for _, node := range members {
		member := reflect.New(into.Type().Elem()).Elem()
		if p.value(node, member, name); !member.IsZero() {
			into.Set(reflect.Append(into, member))
		}
	}
}
