package feed

import (
	"regexp"
	"slices"
	"strings"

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
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(":-. ", r) {
			return '_'
		}
		return r
	}, strings.ToLower(name))
	if len(a[name]) < maxTags && !slices.Contains(a[name], value) {
		a[name] = append(a[name], value)
	}
}

func (a attributes) addElement(name string, e *markup.Element, descend bool) {
	if len(name) > maxName { // it would be copied for everything below
		return
	}
	for _, attr := range e.Attrs {
		if !strings.HasPrefix(attr.Key, "xml") && !slices.Contains(presentation, attr.Key) {
			a.add(name+"_"+attr.Key, attr.Val)
		}
	}
	if len(e.Children) == 0 && len(e.Inner) < 2*maxValue {
		a.add(name, text.Line(markup.Loose(e.Text())))
	}
	if !descend {
		return
	}
	prefix, _, _ := strings.Cut(name, ":")
	for _, child := range e.Children {
		_, local, prefixed := strings.Cut(child.Name, ":")
		if prefixed && strings.Contains(name, ":") {
			a.addElement(prefix+":"+local, child, true)
		} else {
			a.addElement(name+"_"+child.Name, child, true)
		}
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
