package wire

// Status says what fails for a user, and for the shared channels that they manage.
type Status struct {
	Standing
	Channels []ChannelStatus `json:"channels" nullable:"false"`
	Failing  int             `json:"failing" doc:"How many feeds and destinations fail, those of the channels included."`
}

// Standing is how the sources and destinations of one user or channel are doing.
type Standing struct {
	Sources             int            `json:"sources"`
	Destinations        int            `json:"destinations"`
	HasReader           bool           `json:"has_reader,omitempty" doc:"A feed reader is connected, so no destination is needed."`
	FailingFeeds        []Subscription `json:"failing_feeds" nullable:"false"`
	FailingDestinations []Destination  `json:"failing_destinations" nullable:"false"`
}

// ChannelStatus is the standing of a shared channel.
type ChannelStatus struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Standing
}
