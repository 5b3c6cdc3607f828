package wire

import (
	"encoding/json"
	"errors"
	"fmt"

	"feedme/shared/domain"
)

// Feedback is written as one object of numbers, with a list under "topics".
type Feedback domain.Feedback

// IsZero reports whether there is no feedback to write.
func (f Feedback) IsZero() bool { return len(f.Values)+len(f.Topics) == 0 }

// MarshalJSON writes the values and the topics as one object.
func (f Feedback) MarshalJSON() ([]byte, error) {
	object := map[string]domain.Value{}
	for name, v := range f.Values {
		object[name] = domain.Number(v)
	}
	if len(f.Topics) > 0 {
		object["topics"] = domain.List(f.Topics...)
	}
	return json.Marshal(object)
}

// UnmarshalJSON reads true and false as 1 and 0, and null as missing.
func (f *Feedback) UnmarshalJSON(data []byte) error {
	var object map[string]*domain.Value
	if json.Unmarshal(data, &object) != nil {
		return errors.New(`"feedback" must be an object of numbers`)
	}
	if object != nil {
		f.Values = make(map[string]float64, len(object))
	}
	for name, v := range object {
		switch {
		case v == nil:
		case name == "topics":
			f.Topics = v.Strings()
		case v.Kind == domain.FlagValue && v.Flag:
			f.Values[name] = 1
		case v.Kind == domain.NumberValue, v.Kind == domain.FlagValue:
			f.Values[name] = v.Number
		default:
			return fmt.Errorf("feedback %q must be a number", name)
		}
	}
	return nil
}
