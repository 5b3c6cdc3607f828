package domain

import (
	"slices"
	"time"
)

// Job is one unit of work, and the body of a queue message. Exactly one kind of work is set.
//
// Work that must not be lost is also filed in the table until it is done, and sent again when overdue.
// So the table alone holds everything that was accepted, and a queue only makes it prompt.
type Job struct {
	// ID is set on a filed job.
	ID string `json:"id,omitempty" cbor:"id,omitempty"`
	// Sends counts how often a filed job was put on its queue.
	Sends int `json:"sends,omitempty" cbor:"sends,omitempty"`
	// Deferrals counts how often the polls of Feeds were put off: their host was busy, or a reader's sync was
	// unfinished.
	Deferrals int `json:"deferrals,omitempty" cbor:"deferrals,omitempty"`

	// Feeds are for the poll step.
	Feeds []FeedRef `json:"feeds,omitempty" cbor:"feeds,omitempty"`

	// Batch is for the classify step.
	Batch *Batch `json:"batch,omitempty" cbor:"batch,omitempty"`

	// Wake and Wakes are for the deliver step.
	Wake  *Wake  `json:"wake,omitempty" cbor:"wake,omitempty"`
	Wakes []Wake `json:"wakes,omitempty" cbor:"wakes,omitempty"`
	// Recount is for the deliver step too.
	Recount *Recount `json:"recount,omitempty" cbor:"recount,omitempty"`

	// The rest go on the train queue, where a team's jobs run one at a time.
	Rating      *QueuedRating `json:"rating,omitempty" cbor:"rating,omitempty"`
	Press       *Press        `json:"press,omitempty" cbor:"press,omitempty"`
	FollowUp    *FollowUp     `json:"follow_up,omitempty" cbor:"follow_up,omitempty"`
	Refit       *Refit        `json:"refit,omitempty" cbor:"refit,omitempty"`
	UserErasure *UserErasure  `json:"user_erasure,omitempty" cbor:"user_erasure,omitempty"`
	TeamErasure *TeamErasure  `json:"team_erasure,omitempty" cbor:"team_erasure,omitempty"`
	Migration   *Migration    `json:"migration,omitempty" cbor:"migration,omitempty"`
	Indexing    *Indexing     `json:"indexing,omitempty" cbor:"indexing,omitempty"`

	// Training is how formats 1 and 2 wrote the jobs of the train queue. Current converts it.
	Training *Training `json:"chore,omitempty" cbor:"chore,omitempty"`
}

// FeedRef names a feed to poll.
type FeedRef struct {
	Team   string `json:"team" cbor:"team"`
	Source string `json:"source" cbor:"source"`
}

// MaxBatchDecisions is the most decisions that one message makes. A larger batch is split.
const MaxBatchDecisions = 200

// Batch asks for a decision on each of one source's alerts for each of some users.
type Batch struct {
	Team   string   `json:"team" cbor:"team"`
	Source string   `json:"source" cbor:"source"`
	Alerts []string `json:"alerts" cbor:"alerts"`
	Users  []string `json:"users" cbor:"users"`
	// Backlog puts the alerts in the history without delivering them.
	Backlog bool `json:"backlog,omitempty" cbor:"backlog,omitempty"`
	// BacklogCause says why they are backlog.
	BacklogCause BacklogCause `json:"backlog_cause,omitempty" cbor:"backlog_cause,omitempty"`
	// Operational is set if any of the alerts comes from monitoring. Such a batch is decided ahead of others.
	Operational bool `json:"operational,omitempty" cbor:"operational,omitempty"`
	// SecondLook scores again what the model held.
	SecondLook bool `json:"second_look,omitempty" cbor:"second_look,omitempty"`
	// Waited is set once the batch has been put off for a related alert to be decided first, such as another source's
	// copy. It is put off only once.
	Waited bool `json:"waited,omitempty" cbor:"waited,omitempty"`
	// Slow is set on the part of a batch that was set aside to wait for the sentence model.
	Slow bool `json:"slow,omitempty" cbor:"slow,omitempty"`
	// About is the source that a notice tells of. The notice goes where that source's alerts go.
	About string `json:"about,omitempty" cbor:"about,omitempty"`
	// Except is the id of a failing destination that a notice is about. The notice goes to the user's others.
	Except string `json:"except,omitempty" cbor:"except,omitempty"`
}

// BacklogCause says why alerts enter the history without being decided.
type BacklogCause string

// The causes of backlog.
const (
	// ListedAtSubscribing is for what a feed listed when the user subscribed to it or imported it.
	ListedAtSubscribing BacklogCause = "subscribing"
	// ArchiveDumped is for old entries that a feed has suddenly listed in bulk.
	ArchiveDumped BacklogCause = "archive"
	// PushedUnfollowed is for what an inbox accepted while nobody followed it.
	PushedUnfollowed BacklogCause = "unfollowed"
	// Overtaken is for a state of an alarm that reached its inbox after a later state.
	Overtaken BacklogCause = "overtaken"
	// InReaderAtConnecting is for what a user's reader had when they connected it.
	InReaderAtConnecting BacklogCause = "connecting"
	// ReadInReader is for what was read in a user's reader before FeedMe saw it.
	ReadInReader BacklogCause = "read"
)

// OutboxRef names a destination's outbox.
type OutboxRef struct {
	Team        string `json:"team" cbor:"team"`
	User        string `json:"user" cbor:"user"`
	Destination string `json:"destination" cbor:"destination"`
}

// Wake asks for a destination's outbox to be worked on.
type Wake struct {
	OutboxRef
	Request
	// Fresh are new deliveries, which have no rows yet.
	Fresh []Delivery `json:"fresh,omitempty" cbor:"fresh,omitempty"`
	// Timer is when a filed wake was due. If the outbox's Timer is the same, the worker knows that this is that wake.
	Timer time.Time `json:"timer,omitzero" cbor:"timer,omitzero"`
	// Hops counts how often in a row the deliver step has woken itself.
	Hops int `json:"hops,omitempty" cbor:"hops,omitempty"`
}

// IsUrgent reports whether the wake brings an urgent delivery.
func (w Wake) IsUrgent() bool {
	return slices.ContainsFunc(w.Fresh, func(d Delivery) bool { return d.Timing == Urgent })
}

// QueuedRating asks for a rating to be recorded that could not be recorded while its user waited.
type QueuedRating struct {
	Team    string       `json:"team" cbor:"team"`
	User    string       `json:"user" cbor:"user"`
	Request ThumbRequest `json:"request" cbor:"request"`
}

// FollowUp asks for the models to take in a rating that has been recorded.
type FollowUp struct {
	Team  string `json:"team" cbor:"team"`
	User  string `json:"user" cbor:"user"`
	Alert string `json:"alert" cbor:"alert"`
	// Liked is set for a thumbs-up. Teammates from whom the alert was held then get a second look at it.
	Liked bool `json:"liked,omitempty" cbor:"liked,omitempty"`
	// ReaderEntry is copied from the alert. A like brings the entry back in the reader, if FeedMe marked it read.
	ReaderEntry EntryID `json:"reader_entry,omitempty" cbor:"reader_entry,omitempty"`
}

// Refit asks for a user's model, and their team's, to be fitted again if they are out of date.
type Refit struct {
	Team string `json:"team" cbor:"team"`
	User string `json:"user" cbor:"user"`
	// Full fits the user's model even if it seems up to date, with all their examples and every vector.
	Full bool `json:"full,omitempty" cbor:"full,omitempty"`
}

// UserErasure asks for a deleted user's data to be erased.
type UserErasure struct {
	Team string `json:"team" cbor:"team"`
	User string `json:"user" cbor:"user"`
}

// TeamErasure asks for a deleted team's data to be erased.
type TeamErasure struct {
	Team string `json:"team" cbor:"team"`
}

// Migration asks for the whole table to be brought up to the present format.
type Migration struct {
	// From is the format version that the data had.
	From int `json:"from" cbor:"from"`
}

// Indexing asks for a user's history of format 1 to be added to the indexes of alerts.
type Indexing struct {
	Team string `json:"team" cbor:"team"`
	User string `json:"user" cbor:"user"`
}

// ThumbRequest is a rating as it was accepted.
type ThumbRequest struct {
	Alert string `json:"alert" cbor:"alert"`
	Thumb Thumb  `json:"thumb" cbor:"thumb"`
	// Voter is who gave the thumb, if not the user themselves.
	Voter Voter `json:"voter,omitempty" cbor:"voter,omitempty"`
	// Implicit is set if the user only opened the alert. That counts as a thumbs-up, unless they give a thumb.
	Implicit bool `json:"implicit,omitempty" cbor:"implicit,omitempty"`
	// IfUnrated marks one of the thumbs of a "none of these", which gives way to a thumb that was given singly.
	IfUnrated bool `json:"if_unrated,omitempty" cbor:"if_unrated,omitempty"`
	// Spent is the time that the user spent on an opened alert's page. It is added to the rating's feedback, and
	// changes no thumb.
	Spent    time.Duration `json:"spent,omitempty" cbor:"spent,omitempty"`
	Feedback Feedback      `json:"feedback,omitzero" cbor:"feedback,omitzero"`
	At       time.Time     `json:"at" cbor:"at"`
}
