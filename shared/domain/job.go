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
	// Deferrals counts how often the polls of Feeds were put off because their host was busy.
	Deferrals int `json:"deferrals,omitempty" cbor:"deferrals,omitempty"`

	Feeds    []FeedRef `json:"feeds,omitempty" cbor:"feeds,omitempty"`
	Batch    *Batch    `json:"batch,omitempty" cbor:"batch,omitempty"`
	Wake     *Wake     `json:"wake,omitempty" cbor:"wake,omitempty"`
	Wakes    []Wake    `json:"wakes,omitempty" cbor:"wakes,omitempty"`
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
	// Waited is set once the batch has waited for another source's copy of a story to be decided.
	Waited bool `json:"waited,omitempty" cbor:"waited,omitempty"`
	// Except keeps a notice away from the destination that it is about.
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
	// Timer is set on a wake that the outbox has noted as its Timer.
	Timer time.Time `json:"timer,omitzero" cbor:"timer,omitzero"`
	// Hops counts how often in a row the deliver step has woken itself.
	Hops int `json:"hops,omitempty" cbor:"hops,omitempty"`
}

// IsUrgent reports whether the wake brings an urgent delivery.
func (w Wake) IsUrgent() bool {
	return slices.ContainsFunc(w.Fresh, func(d Delivery) bool { return d.Timing == Urgent })
}

// Training is work for the train step on behalf of one user.
type Training struct {
	Team string `json:"team" cbor:"team"`
	User string `json:"user" cbor:"user"`
	// Thumb is a rating that met too much contention to be recorded at once.
	Thumb *ThumbRequest `json:"thumb,omitempty" cbor:"thumb,omitempty"`
	// Rated names the alert whose rating is being followed up.
	Rated string `json:"rated,omitempty" cbor:"rated,omitempty"`
	// Liked names an alert that teammates should have a second look at.
	Liked string `json:"liked,omitempty" cbor:"liked,omitempty"`
	// Refit asks for the user's model to be fitted again in full, with all their examples and every vector.
	Refit bool `json:"refit,omitempty" cbor:"refit,omitempty"`
	// Forget erases a deleted user's data.
	Forget bool `json:"forget,omitempty" cbor:"forget,omitempty"`
	// ForgetTeam erases a deleted team's data. It has no User.
	ForgetTeam bool `json:"forget_team,omitempty" cbor:"forget_team,omitempty"`
	// Index adds the user's history of format 1 to the indexes.
	Index bool `json:"index,omitempty" cbor:"index,omitempty"`
}

// ThumbRequest is a rating as it was accepted.
type ThumbRequest struct {
	Alert string `json:"alert" cbor:"alert"`
	Thumb Thumb  `json:"thumb" cbor:"thumb"`
	// Implicit marks an open, which counts as a thumbs-up but never over a thumb.
	Implicit bool `json:"implicit,omitempty" cbor:"implicit,omitempty"`
	// Spent, on an open, is time on the page. It is added to the rating's feedback, and changes no thumb.
	Spent    time.Duration `json:"spent,omitempty" cbor:"spent,omitempty"`
	Feedback Feedback      `json:"feedback,omitzero" cbor:"feedback,omitzero"`
	At       time.Time     `json:"at" cbor:"at"`
}
