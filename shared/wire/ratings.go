package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"feedme/shared/domain"
)

// NewRating is a thumb with any finer feedback.
type NewRating struct {
	Rating   domain.Thumb `json:"rating" enum:"1,-1"`
	Feedback Feedback     `json:"feedback,omitzero" required:"false"`
}

// Rated answers a rating.
type Rated struct {
	Rating domain.Thumb `json:"rating"`
	Queued bool         `json:"queued" doc:"It met other ratings, and will count in a moment."`
}

// Entry is one line of a rating log.
type Entry struct {
	Time     time.Time    `json:"time"`
	User     string       `json:"user"`
	Alert    LoggedAlert  `json:"alert"`
	Rating   domain.Thumb `json:"rating"`
	Feedback Feedback     `json:"feedback,omitzero"`
}

// LoggedAlert is an alert as a log has it. If it has Authors, Author is ignored.
type LoggedAlert struct {
	domain.Alert
	Author string `json:"author,omitempty"`
}

// EntryOf makes the log line of a rating that is not withdrawn, under the user's name.
func EntryOf(user string, r domain.Rating) Entry {
	return Entry{r.At.UTC(), user, LoggedAlert{r.Alert, r.Alert.Author()}, r.Thumb, Feedback(r.Feedback)}
}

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
