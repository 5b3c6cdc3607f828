package wire

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

// Reader is a user's connection to their feed reader.
type Reader struct {
	Product       domain.ReaderProduct `json:"product" enum:"Miniflux,FreshRSS"`
	URL           string               `json:"url" doc:"Where its API is."`
	Username      string               `json:"username"`
	Connected     time.Time            `json:"connected"`
	Mode          domain.Mode          `json:"mode" doc:"The mode that its feeds start in."`
	MarkTellings  bool                 `json:"mark_tellings"`
	Subscription  string               `json:"subscription" doc:"The subscription that stands for the reader, and has its interval."`
	Every         int                  `json:"polled_every_minutes"`
	Health        Health               `json:"health"`
	Feeds         int                  `json:"feeds"`
	Examples      int                  `json:"examples" doc:"The stars from before connecting that became examples."`
	StarsWaiting  int                  `json:"stars_waiting" doc:"Those that are still to be imported."`
	Disconnecting bool                 `json:"disconnecting,omitempty" doc:"Its entries are still being marked unread, or forgotten."`
}

// HasReader reports whether one of a user's subscriptions stands for a feed reader.
func HasReader(subs []Subscription) bool {
	return slices.ContainsFunc(subs, func(sub Subscription) bool { return sub.Kind == domain.ReaderAccount })
}

// NewReader asks to connect a feed reader. For the one that is connected, it replaces the password.
type NewReader struct {
	URL          string `json:"url" yaml:"url" doc:"The address of any page of the reader."`
	Username     string `json:"username" yaml:"username" maxLength:"500"`
	Password     string `json:"password" yaml:"password" maxLength:"2000" doc:"The API password. It is never shown again."`
	ReaderChange `yaml:",inline"`
}

// ReaderChange changes the settings that it has.
type ReaderChange struct {
	Mode         *domain.Mode `json:"mode,omitempty" yaml:"mode,omitempty" enum:"auto,shadow,unfiltered" doc:"A change sets the mode of all its feeds. shadow changes nothing in the reader."`
	MarkTellings *bool        `json:"mark_tellings,omitempty" yaml:"mark_tellings,omitempty" doc:"Also mark read the later tellings of a story."`
}

// Disconnection asks to disconnect a feed reader.
type Disconnection struct {
	MarkUnread bool `query:"mark_unread" doc:"First mark unread all that FeedMe marked read, but for starred entries."`
}

// Disconnected answers that.
type Disconnected struct {
	Finished bool   `json:"finished" doc:"If not, FeedMe goes on by itself, and marks nothing read meanwhile."`
	Error    string `json:"error,omitempty" doc:"Why the reader could not be reached."`
}

// Summary says how far the disconnection has come.
func (d Disconnected) Summary() string {
	switch {
	case d.Finished:
		return "Your reader is disconnected. Your history, ratings and examples stay."
	case d.Error != "":
		return "FeedMe marks nothing more read, and will mark the entries unread once your reader answers. " +
			"For now, " + d.Error + "."
	default:
		return "FeedMe marks nothing more read, and will finish disconnecting by itself."
	}
}
