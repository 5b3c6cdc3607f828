// Package config keeps one user's destinations, feeds, inboxes and rules in a YAML file: it writes the
// file from a deployment, and works out the requests that make a deployment match it.
package config

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 5 << 20

// File is the YAML file. A section that is nil is not managed by it.
type File struct {
	Destinations []Destination `yaml:"destinations"`
	Feeds        []Feed        `yaml:"feeds"`
	Inboxes      []Inbox       `yaml:"inboxes"`
	Rules        []Rule        `yaml:"rules"`
}

// Destination is known by its name.
type Destination struct {
	Name       string                 `yaml:"name"`
	Kind       domain.DestinationKind `yaml:"kind,omitempty" oneof:"webhook,slack,discord,teams,googlechat,mattermost,telegram,ntfy,desktop"`
	URL        string                 `yaml:"url,omitempty"`
	ChatID     string                 `yaml:"chat_id,omitempty"`
	Calm       *bool                  `yaml:"calm,omitempty"`
	DailyCap   *int                   `yaml:"daily_cap,omitempty"`
	OneTap     *bool                  `yaml:"one_tap,omitempty"`
	TrackOpens bool                   `yaml:"track_opens,omitempty"`
	Lines      Lines                  `yaml:"-"`
}

// Following is how a feed or an inbox is followed.
type Following struct {
	// Source picks one of the team's sources by its id, where an address or a name cannot.
	Source string        `yaml:"source,omitempty"`
	Title  string        `yaml:"title,omitempty"`
	Topics []string      `yaml:"topics,omitempty,flow"`
	To     []string      `yaml:"to,omitempty,flow"`
	Mode   domain.Mode   `yaml:"mode,omitempty" oneof:"auto,filtered,shadow,unfiltered"`
	Timing domain.Timing `yaml:"timing,omitempty" oneof:"instant,daily,weekly"`
	Edits  bool          `yaml:"edits,omitempty"`
	Lines  Lines         `yaml:"-"`
}

// Feed is known by its address.
type Feed struct {
	URL       string `yaml:"url"`
	Following `yaml:",inline"`
	Interval  *int              `yaml:"interval_minutes,omitempty"`
	Private   bool              `yaml:"private,omitempty"`
	Username  string            `yaml:"username,omitempty"`
	Password  string            `yaml:"password,omitempty"`
	Headers   map[string]string `yaml:"headers,omitempty"`
}

// Inbox is known by its name.
type Inbox struct {
	Name      string `yaml:"name"`
	Following `yaml:",inline"`
}

// Rule is known by its condition.
type Rule struct {
	When   string         `yaml:"when"`
	Action domain.Verdict `yaml:"action" oneof:"deliver,hold"`
	To     []string       `yaml:"to,omitempty,flow"`
	Lines  Lines          `yaml:"-"`
}

// Lines has the line of each of an entry's fields, and under "" that of the entry.
type Lines map[string]int

func (l Lines) of(field string) int { return cmp.Or(l[field], l[""]) }

// Mistake is something in a file that its author must mend.
type Mistake struct {
	Line int
	Text string
}

// Mistakes is an error with a line for each of them.
type Mistakes []Mistake

func (m *Mistakes) add(line int, format string, args ...any) {
	*m = append(*m, Mistake{line, fmt.Sprintf(format, args...)})
}

func (m Mistakes) Error() string {
	const most = 20
	var lines []string
	for _, mistake := range m[:min(len(m), most)] {
		lines = append(lines, fmt.Sprintf("line %d: %s", mistake.Line, mistake.Text))
	}
	if len(m) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(m)-most))
	}
	return strings.Join(lines, "\n")
}

func (m Mistakes) orNil() error {
	if len(m) == 0 {
		return nil
	}
	slices.SortStableFunc(m, func(a, b Mistake) int { return a.Line - b.Line })
	return m
}

// State is what a deployment has for one user.
type State struct {
	destinations  []wire.Destination
	subscriptions []wire.Subscription
	inboxes       []wire.Inbox
	rules         []wire.Rule
}

// Load reads the state of the client's user.
func Load(ctx context.Context, c client.Client) (s State, err error) {
	if s.destinations, err = client.List[wire.Destination](ctx, c, "/v1/destinations", 0); err != nil {
		return s, err
	}
	if s.subscriptions, err = client.List[wire.Subscription](ctx, c, "/v1/subscriptions", 0); err != nil {
		return s, err
	}
	if s.inboxes, err = client.List[wire.Inbox](ctx, c, "/v1/inboxes", 0); err != nil {
		return s, err
	}
	s.rules, err = client.List[wire.Rule](ctx, c, "/v1/rules", 0)
	return s, err
}

// route returns the names of destinations.
func (s State) route(ids []string) (names []string) {
	for _, id := range ids {
		if i := slices.IndexFunc(s.destinations, func(d wire.Destination) bool { return d.ID == id }); i >= 0 {
			names = append(names, s.destinations[i].Name)
		}
	}
	return names
}

// inboxesNamed returns the ids of the team's inboxes with a name, which need not be unique.
func (s State) inboxesNamed(name string) (ids []string) {
	for _, inbox := range s.inboxes {
		if strings.EqualFold(inbox.Name, name) {
			ids = append(ids, inbox.ID)
		}
	}
	return ids
}
