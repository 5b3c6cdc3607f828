package domain

import (
	"encoding/json"
	"errors"
	"strconv"
)

// ValueKind tells which field of a Value is in use.
type ValueKind uint8

// The kinds of attribute value.
const (
	TextValue ValueKind = iota
	NumberValue
	FlagValue
	ListValue
)

// Value is a custom attribute: a string, a number, a boolean or a list of strings.
type Value struct {
	Kind   ValueKind `cbor:"1,keyasint,omitempty"`
	Text   string    `cbor:"2,keyasint,omitempty"`
	Number float64   `cbor:"3,keyasint,omitempty"`
	Flag   bool      `cbor:"4,keyasint,omitempty"`
	List   []string  `cbor:"5,keyasint,omitempty"`
}

// Text makes a string attribute.
func Text(s string) Value { return Value{Text: s} }

// Number makes a numeric attribute.
func Number(n float64) Value { return Value{Kind: NumberValue, Number: n} }

// Flag makes a boolean attribute.
func Flag(b bool) Value { return Value{Kind: FlagValue, Flag: b} }

// List makes a list attribute.
func List(members ...string) Value { return Value{Kind: ListValue, List: members} }

// Plain returns the value as JSON and rules see it.
func (v Value) Plain() any {
	switch v.Kind {
	case NumberValue:
		return v.Number
	case FlagValue:
		return v.Flag
	case ListValue:
		return append([]string{}, v.List...)
	default:
		return v.Text
	}
}

// Strings returns a list's members, or any other value as one string.
func (v Value) Strings() []string {
	switch v.Kind {
	case NumberValue:
		return []string{strconv.FormatFloat(v.Number, 'f', -1, 64)}
	case FlagValue:
		return []string{strconv.FormatBool(v.Flag)}
	case ListValue:
		return v.List
	default:
		return []string{v.Text}
	}
}

// MarshalJSON writes the bare value.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(v.Plain()) }

// UnmarshalJSON reads a bare value. Null reads as the empty string.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Value{}
	var field any
	switch data[0] {
	case '"', 'n':
		field = &v.Text
	case 't', 'f':
		v.Kind = FlagValue
		field = &v.Flag
	case '[':
		v.Kind = ListValue
		field = &v.List
	default:
		v.Kind = NumberValue
		field = &v.Number
	}
	if json.Unmarshal(data, field) != nil {
		return errors.New("an attribute must be a string, a number, a boolean or a list of strings")
	}
	return nil
}
