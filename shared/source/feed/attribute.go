package feed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	ext "github.com/mmcdole/gofeed/extensions"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/markup"
)

// attributes gathers an entry's extensions under names that a rule can write without quotes:
// <slash:comments> is slash_comments, and <media:statistics views="5"/> is media_statistics_views.
type attributes map[string][]string

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d{1,8})?$`)

func (a attributes) add(name, value string) {
	// Long texts are content, which no rule tests for equality and no model can count.
	if value == "" || len(value) > maxValue {
		return
	}
	const maxGathered = 1000 // far more than an alert keeps
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(":-. ", r) {
			return '_'
		}
		return r
	}, strings.ToLower(name))
	if len(a) >= maxGathered && a[name] == nil {
		return
	}
	if len(a[name]) < maxTags && !slices.Contains(a[name], value) {
		a[name] = append(a[name], value)
	}
}

// addElement adds an XML element with its attributes and all that lies within it.
func (a attributes) addElement(name string, e ext.Extension) {
	if len(name) > maxName { // it would be copied for everything below
		return
	}
	for key, value := range e.Attrs {
		if !slices.Contains(presentation, key) {
			a.add(name+"_"+key, strings.TrimSpace(value))
		}
	}
	if len(e.Value) < 2*maxValue {
		a.add(name, text.Line(markup.Loose(e.Value)))
	}
	if len(e.Children) == 0 || name == "media:content" { // whose children count as the entry's own
		return
	}
	prefix, _, hasPrefix := strings.Cut(name, ":")
	for childName, all := range children(e) {
		fullName := name + "_" + childName
		if _, local, childHasPrefix := strings.Cut(childName, ":"); hasPrefix && childHasPrefix {
			fullName = prefix + ":" + local
		}
		for _, child := range all {
			a.addElement(fullName, child)
		}
	}
}

// jsonExtensions returns the members of a JSON Feed item that begin with an underscore, which gofeed drops.
func jsonExtensions(item members) map[string]domain.Value {
	const maxBytes = 256 << 10 // decoded, an extension takes many times its size
	found := attributes{}
	for key, raw := range item {
		name, isExtension := strings.CutPrefix(key, "_")
		if !isExtension || len(raw) > maxBytes {
			continue
		}
		var value any
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if decoder.Decode(&value) == nil {
			found.addJSON(name, value)
		}
	}
	return found.values()
}

func (a attributes) addJSON(name string, value any) {
	if len(name) > maxName { // it would be copied for everything below
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			a.addJSON(name+"_"+key, inner)
		}
	case []any:
		for _, member := range value[:min(len(value), maxTags)] {
			if _, isObject := member.(map[string]any); !isObject {
				a.addJSON(name, member)
			}
		}
	case string, json.Number, bool:
		a.add(name, fmt.Sprint(value))
	}
}

// presentation are the XML attributes that say how to show a thing, and nothing about the entry.
var presentation = []string{"width", "height", "scheme", "rel", "class", "style"}

func (a attributes) values() map[string]domain.Value {
	values := make(map[string]domain.Value, len(a))
	for name, members := range a {
		value := domain.Text(members[0])
		switch first := members[0]; {
		case len(members) > 1:
			value = domain.List(members...)
		case first == "true" || first == "false" || plainNumber.MatchString(first):
			_ = value.UnmarshalJSON([]byte(first)) // these spellings are JSON's too
		}
		values[name] = value
	}
	return values
}
