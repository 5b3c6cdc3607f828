package inbound

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// decodeLoosely fills what it can. Another service's payload is not ours to refuse over the type of one field.
func decodeLoosely[T any](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value) // the syntax has been checked
	return value
}

// object is a JSON object whose values are not yet decoded.
type object map[string]json.RawMessage

// objectOf returns nil for any JSON value but an object.
func objectOf(raw json.RawMessage) object { return decodeLoosely[object](raw) }

// has reports whether the object has all of the fields.
func (o object) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return o[name] == nil })
}

// hasText reports whether all of the fields are strings with something in them.
func (o object) hasText(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return decodeLoosely[string](o[name]) == "" })
}

// child returns the object in a field, or nil if the field holds anything else.
func (o object) child(name string) object { return objectOf(o[name]) }

// firstObject returns the object that an array starts with, or else nil.
func firstObject(array json.RawMessage) object {
	if len(array) == 0 || array[0] != '[' {
		return nil
	}
	members := firstMembers(array, 1)
	if len(members) == 0 {
		return nil
	}
	return objectOf(members[0])
}

// title returns the object's own title, or "".
func (o object) title() string {
	if raw := o[o.nameFor("title")]; isScalar(raw) {
		return text.Line(scalarText(raw))
	}
	return ""
}

// nameFor returns the object's own spelling of a field's name, whatever its case.
func (o object) nameFor(name string) string {
	if o.has(name) {
		return name
	}
	for written := range o {
		if strings.EqualFold(written, name) {
			return written
		}
	}
	return name
}

// take removes a field, whatever its case, and returns its value or nil.
func (o object) take(name string) json.RawMessage {
	name = o.nameFor(name)
	value := o[name]
	delete(o, name)
	return value
}

// takeText is take for a field that is only of use as a string. One of another type stays.
func (o object) takeText(name string) string {
	value := decodeLoosely[string](o[o.nameFor(name)])
	if value != "" {
		o.take(name)
	}
	return value
}

func isScalar(raw json.RawMessage) bool { return len(raw) == 0 || (raw[0] != '[' && raw[0] != '{') }

// allScalar reports whether no member of an array is an array or an object.
func allScalar(members []json.RawMessage) bool {
	return !slices.ContainsFunc(members, func(member json.RawMessage) bool { return !isScalar(member) })
}

// scalarText returns a string's value, or a number or boolean as it was written: an id can be too long for a
// float. Null is empty.
func scalarText(raw json.RawMessage) string {
	switch {
	case len(raw) == 0 || raw[0] == 'n':
		return ""
	case raw[0] == '"':
		return decodeLoosely[string](raw)
	default:
		return string(raw)
	}
}

// Beyond these, what is left of a nested value stays JSON, in one attribute.
const (
	maxFlattenedDepth = 5
	maxFlattened      = 200
)

// addAttributes makes an attribute of each field. A nested one is named by its path, such as build.status.
func addAttributes(attributes map[string]domain.Value, fields object) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		flatten(attributes, name, fields[name], 1)
	}
}

func flatten(attributes map[string]domain.Value, name string, raw json.RawMessage, depth int) {
	if isScalar(raw) {
		setScalar(attributes, name, raw)
		return
	}
	children := objectOf(raw)
	if raw[0] == '[' {
		members := decodeLoosely[[]json.RawMessage](raw)
		if allScalar(members) {
			attributes[name] = domain.List(scalarTexts(members)...)
			return
		}
		children = object{}
		for i, member := range members {
			children[strconv.Itoa(i)] = member
		}
	}
	if depth == maxFlattenedDepth || len(attributes)+len(children) > maxFlattened {
		attributes[name] = domain.Text(string(raw))
		return
	}
	for _, child := range slices.Sorted(maps.Keys(children)) {
		flatten(attributes, name+"."+child, children[child], depth+1)
	}
}

func scalarTexts(members []json.RawMessage) []string {
	var texts []string
	for _, member := range members {
		if value := scalarText(member); value != "" {
			texts = append(texts, value)
		}
	}
	return texts
}

func setScalar(attributes map[string]domain.Value, name string, raw json.RawMessage) {
	if len(raw) == 0 || raw[0] == 'n' {
		return
	}
	const maxExactDigits = 15
	longInteger := len(raw) > maxExactDigits && strings.Trim(string(raw), "-0123456789") == ""
	var value domain.Value
	if longInteger || value.UnmarshalJSON(raw) != nil {
		value = domain.Text(string(raw))
	}
	attributes[name] = value
}

// setText sets an attribute, unless the value is empty.
func setText(attributes map[string]domain.Value, name, value string) {
	if value != "" {
		attributes[name] = domain.Text(value)
	}
}

// describe writes attributes as text: "host: db1; state: stopped".
func describe(attributes map[string]domain.Value) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if value := strings.Join(attributes[name].Strings(), ", "); value != "" {
			parts = append(parts, name+": "+value)
		}
	}
	return strings.Join(parts, "; ")
}

// joinParts joins those of the parts that are not empty.
func joinParts(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
