package domain

import "time"

// SourceKind says how a source's alerts reach FeedMe.
type SourceKind string

// The kinds of source.
const (
	Feed  SourceKind = "feed"
	Inbox SourceKind = "inbox"
	// ReaderAccount stands for a user's feed reader. It is polled like a feed, and has no alerts of its own.
	ReaderAccount SourceKind = "reader"
	// ReaderFeed is a feed that the user's reader fetches. Its entries come with the polls of the ReaderAccount.
	ReaderFeed SourceKind = "reader-feed"
)

// FromReader reports whether sources of this kind come and go with a user's feed reader.
func (k SourceKind) FromReader() bool { return k == ReaderAccount || k == ReaderFeed }

// NoticeSource is the source of FeedMe's own notices, such as that a feed is failing.
const NoticeSource = "feedme"

// Polling intervals, in minutes.
const (
	DefaultInterval = 15
	MaxInterval     = 24 * 60
)

// DefaultWarnAfter is how many minutes a feed may fail before its subscribers get a notice. Each of them can choose
// another time in Subscription.WarnAfter.
const DefaultWarnAfter = 24 * 60

// Source is a feed, fetched once for the whole team, or an inbox that apps push to.
type Source struct {
	Team  string     `cbor:"Team"`
	ID    string     `cbor:"ID"`
	Kind  SourceKind `cbor:"Kind"`
	Title string     `cbor:"Title"`

	// FormerNames has hashes of the addresses that a feed had before, or of the titles that an inbox had, the
	// oldest first. By them, a configuration file that was written earlier still finds the source.
	FormerNames []string `cbor:"FormerNames,omitempty"`

	// Creator is the user who made an inbox, and may change it. The inbox stays if they leave the team.
	Creator string  `cbor:"Creator,omitempty"`
	Mapping Mapping `cbor:"Mapping,omitzero"`
	// Unfollowed counts the alerts that an inbox keeps for its first follower.
	Unfollowed int `cbor:"Unfollowed,omitempty"`
	// Secret signs GitHub's webhooks to an inbox.
	Secret string `cbor:"Secret,omitempty"`

	URL string `cbor:"URL,omitempty"`
	// Owner is the user whose private feed this is. It is empty for a source that the team shares.
	Owner string `cbor:"Owner,omitempty"`
	// Open says that teammates may learn the whole of a shared feed's address, with its query.
	Open bool `cbor:"Open,omitempty"`
	// Readdressed is set once a user has changed the feed's address or its owner. Someone who then subscribes to the
	// first address gets a new feed, and not this one.
	Readdressed bool `cbor:"Readdressed,omitempty"`
	// UserAgent, if set, replaces FeedMe's own.
	UserAgent string `cbor:"UserAgent,omitempty"`
	// Imported is when the feed was added without being fetched, as by an OPML file. Its first poll takes the entries
	// from before that time for backlog.
	Imported time.Time `cbor:"Imported,omitzero"`
	// Warned are the users who have been told of the feed's present failure.
	Warned []string `cbor:"Warned,omitempty"`
	// Headers carry a private feed's credentials, basic auth included.
	Headers map[string]string `cbor:"Headers,omitempty"`
	// Folders are the folders that a ReaderFeed is in at the reader. Each is also a topic of its subscription.
	Folders []string `cbor:"Folders,omitempty"`
	// Interval is the minutes between polls that a user asked for. Zero leaves it to FeedMe.
	Interval int       `cbor:"Interval,omitempty"`
	Poll     PollState `cbor:"Poll"`
}

// PollState is what the last polls of a feed left behind.
type PollState struct {
	ETag         string `cbor:"ETag,omitempty"`
	LastModified string `cbor:"LastModified,omitempty"`
	// Churn counts the polls in a row that brought a new ETag or LastModified for the same entries. After a few, the
	// new ones are no longer stored.
	Churn int `cbor:"Churn,omitempty"`
	// Hint is the minutes between polls that the publisher asks for.
	Hint int `cbor:"Hint,omitempty"`
	// Succeeded is the last good poll. Polls that find no change move it only once a day.
	Succeeded time.Time `cbor:"Succeeded,omitzero"`
	LastEntry time.Time `cbor:"LastEntry,omitzero"`

	Failures     int       `cbor:"Failures,omitempty"`
	FailingSince time.Time `cbor:"FailingSince,omitzero"`
	Error        string    `cbor:"Error,omitempty"`
	NotBefore    time.Time `cbor:"NotBefore,omitzero"`
	// Noticed is set once all subscribers have had a notice that the feed is gone, so all are told when it is back.
	Noticed bool `cbor:"Noticed,omitempty"`
	// Gone is set when polling has stopped, as after the answer 410 Gone. Only a refresh by hand tries again.
	Gone bool `cbor:"Gone,omitempty"`
}

// AddressID returns the id that a new feed would get at this one's present address. A feed that has moved keeps the
// ID from its first address.
func (s Source) AddressID() string { return HashID(12, s.Team, s.Owner, s.URL) }

// Every returns the minutes between scheduled polls, or zero if there are none.
func (s Source) Every() int {
	switch {
	case s.Kind != Feed && s.Kind != ReaderAccount, s.Poll.Gone:
		return 0
	case s.Interval > 0:
		return s.Interval
	case s.Kind == ReaderAccount:
		return ReaderInterval
	default:
		return max(DefaultInterval, s.Poll.Hint)
	}
}

// Mode says what part the model plays in a subscription.
type Mode string

// The modes. Rules apply in all of them.
const (
	// Auto lets the model hold alerts, except operational ones.
	Auto Mode = "auto"
	// Filtered lets the model hold operational alerts too.
	Filtered Mode = "filtered"
	// Shadow delivers everything and records what the model would have held.
	Shadow Mode = "shadow"
	// Unfiltered does not ask the model.
	Unfiltered Mode = "unfiltered"
)

// Timing says how soon a delivery goes out.
type Timing string

// The timings. A subscription has any but Urgent, which comes from a rule or an operational alert.
const (
	Urgent  Timing = "urgent"
	Instant Timing = "instant"
	Daily   Timing = "daily"
	Weekly  Timing = "weekly"
)

// Subscription is a user following a source.
type Subscription struct {
	Team   string `cbor:"Team"`
	User   string `cbor:"User"`
	Source string `cbor:"Source"`
	// URL is the feed's address as this user gave it. It is empty if they joined a teammate's feed by its id, and they
	// are then shown the address without any key in it.
	URL string `cbor:"URL,omitempty"`
	// Via is the address that the user typed, if that only led to URL: a site's home page, or a redirect.
	Via string `cbor:"Via,omitempty"`
	// Title replaces the source's own for this user.
	Title  string   `cbor:"Title,omitempty"`
	Topics []string `cbor:"Topics,omitempty"`
	// Destinations are where kept alerts go. None means all that are not RoutedOnly.
	Destinations []string `cbor:"Destinations,omitempty"`
	Mode         Mode     `cbor:"Mode"`
	Timing       Timing   `cbor:"Timing"`
	// Edits asks for an alert when an entry changes, as status pages do.
	Edits      bool      `cbor:"Edits,omitempty"`
	MutedUntil time.Time `cbor:"MutedUntil,omitzero"`
	// WarnAfter is the minutes that the feed may fail before the user is told. Zero means a day.
	WarnAfter int `cbor:"WarnAfter,omitempty"`
	// EveryTelling keeps the source's entries out of stories that others have begun.
	EveryTelling bool `cbor:"EveryTelling,omitempty"`
}

// Subscribers returns the user of each subscription.
func Subscribers(subs []Subscription) []string {
	ids := make([]string, len(subs))
	for i, sub := range subs {
		ids[i] = sub.User
	}
	return ids
}
