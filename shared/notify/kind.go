package notify

import (
	"net/url"
	"slices"
	"time"

	"feedme/shared/domain"
)

// kinds lists every kind of destination, in the order in which the pages offer them.
var kinds = []Kind{
	email, slack, discord, teams, googleChat, mattermost, telegram, ntfy, atomFeed, desktop, webhook, custom,
}

// Kind is all that FeedMe knows about one kind of destination.
type Kind struct {
	Name domain.DestinationKind
	// Label is the name that people read, such as "Google Chat".
	Label string
	// Help tells a user where to get the address.
	Help string
	// MentionHelp says how to name whom a critical alert notifies. It is empty if the kind has no mentions.
	MentionHelp string
	// Pace is the least gap between two messages to one destination.
	Pace time.Duration
	// Calm says whether quiet hours, roll-ups and the daily cap apply.
	Calm Calm
	// OneTap is the default of Destination.OneTap. It is set where no link scanner is known to run scripts.
	OneTap bool
	// Collected kinds have no address. Their messages wait in a mailbox for a program to fetch them.
	Collected bool

	// owns, if set, reports whether an address is one of the service's well-known ones.
	owns func(address *url.URL) bool
	// check, if set, returns what is wrong with a destination beyond what Check finds for every kind.
	check func(to domain.Destination, address *url.URL) error
	// mentions are the ways to name someone in Destination.Mention.
	mentions []mentionForm
	// layout makes the body of a chat's request.
	layout layout
	// endpoint, if set, changes the destination's address into the one to post to.
	endpoint func(address *url.URL)
	// compose makes the whole request, for a kind that has no layout.
	compose func(to domain.Destination, m Message) (request, error)
	// goneSigns are the service's own words for a destination that is gone or revoked, in lower case.
	goneSigns []string
	// retryAfter, if set, finds the wait that the service asks for in the body of a 429.
	retryAfter func(body string) time.Duration
}

// Calm says whether a kind's destinations are calm.
type Calm int

// People's destinations are always calm, a program's is if its owner asks, and a feed interrupts nobody.
const (
	AlwaysCalm Calm = iota
	CalmIfAsked
	NeverCalm
)

// Kinds returns every kind of destination.
func Kinds() []Kind { return slices.Clone(kinds) }

// KindNames returns the name of every kind.
func KindNames() []string {
	var names []string
	for _, kind := range kinds {
		names = append(names, string(kind.Name))
	}
	return names
}

// KindOf returns the kind with a name, or the zero Kind if there is none.
func KindOf(name domain.DestinationKind) Kind {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind
		}
	}
	return Kind{}
}

// Pace is the least gap between two messages to one destination.
func Pace(kind domain.DestinationKind) time.Duration { return KindOf(kind).Pace }

// Collected reports whether a kind's messages are left in a mailbox for a program to fetch, and not sent.
func Collected(kind domain.DestinationKind) bool { return KindOf(kind).Collected }

// TakesLists reports whether a kind can show a roll-up or digest. If not, every alert goes on its own.
func TakesLists(kind domain.DestinationKind) bool { return KindOf(kind).Calm != NeverCalm }
