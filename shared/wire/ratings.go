package wire

import (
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
