package cli

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/internal/webaddr"
	"feedme/shared/wire"
)

var subscriptions = collection[wire.Subscription]{
	noun:    "feed",
	command: "feeds",
	keys: func(sub wire.Subscription) []string {
		return []string{sub.ID, sub.Title, sub.Source, sub.URL, sub.Via}
	},
	list:   client.Client.Subscriptions,
	delete: client.Client.Unsubscribe,
}

type feedsCommand struct {
	userFlags
	List    feedsList    `cmd:"" default:"withargs" help:"List the feeds and inboxes that you follow."`
	Add     feedsAdd     `cmd:"" help:"Follow feeds, or sites that name one."`
	Show    feedsShow    `cmd:"" help:"Show a feed's settings and health."`
	Set     feedsSet     `cmd:"" help:"Change how you follow feeds or inboxes."`
	Remove  feedsRemove  `cmd:"" help:"Stop following. The history stays."`
	Refresh feedsRefresh `cmd:"" help:"Poll feeds now."`
	Import  feedsImport  `cmd:"" help:"Follow the feeds of an OPML file."`
	Shared  feedsShared  `cmd:"" help:"List the team's feeds and inboxes."`
	Join    feedsJoin    `cmd:"" help:"Follow some of the team's feeds and inboxes."`
}

func (feedsCommand) Help() string {
	return `Name a feed by its title, its address or its id.

Examples:

  feedme feeds add https://go.dev/blog --topics go
  feedme feeds add https://ci.example.com/rss --header Private-Token=CI_TOKEN
  feedme feeds set "The Go Blog" --timing daily --to phone
  feedme feeds set "The Go Blog" --mute 2d
  feedme feeds set "The Go Blog" --address https://go.dev/blog/feed.atom
  feedme feeds set --in-topic go --timing weekly
  feedme feeds remove --in-topic go
  feedme feeds refresh
  feedme feeds import subscriptions.opml
  feedme feeds join --all`
}

type feedsList struct{}

func (feedsList) Run(s *session) error {
	subs, err := subscriptions.all(s)
	if err != nil {
		return err
	}
	nameOf, err := destinations.names(s)
	if err != nil {
		return err
	}
	const none = `You follow nothing yet. Add a feed with "feedme feeds add URL".`
	const columns = "ID\tKIND\tSTATE\tMODE\tTIMING\tTOPICS*\tTO*\tTITLE*"
	return showTable(s, subs, none, columns, func(sub wire.Subscription) []any {
		state := sub.Health.State
		if state == wire.StateOK && !sub.MutedUntil.IsZero() {
			state = "muted"
		}
		mode := unless(sub.Mode, domain.Auto)
		timing := unless(sub.Timing, domain.Instant)
		return []any{sub.Source, sub.Kind, state, mode, timing, sub.Topics, nameOf(sub.Destinations), sub.Title}
	})
}

// following is the flags that say how a source is followed.
type following struct {
	Title        *string        `help:"Your own name for it."`
	Topics       nameList       `placeholder:"A,B" help:"Topics, for rules, the history and the filter."`
	To           nameList       `placeholder:"A,B" help:"Its destinations. Empty for all that are not routed-only."`
	Mode         *domain.Mode   `enum:"auto,filtered,shadow,unfiltered" help:"The model's part: ${enum}."`
	Timing       *domain.Timing `enum:"instant,daily,weekly" help:"At once or in a digest: ${enum}."`
	Edits        *bool          `negatable:"" help:"Alert again when an entry changes."`
	EveryTelling *bool          `negatable:"" help:"Send an entry even if another feed has told of its event."`
	Mute         *span          `placeholder:"2d" help:"Hold everything for this long. 0 ends a mute."`
	WarnAfter    *span          `placeholder:"1h" help:"Tell you once the feed has failed for this long. 0 for a day."`
	UserAgent    *string        `help:"The User-Agent to send, for the whole team. Empty for FeedMe's own."`
	Shared       bool           `help:"Share it with your team, even if its address may hold a key."`
	Interval     *int           `placeholder:"MINUTES" help:"The time between polls, for the whole team. 0 for the default."`

	Username string            `help:"For basic auth. The password is read from standard input."`
	Header   map[string]string `placeholder:"NAME=VARIABLE" help:"A header to send, with the environment variable that has its value."`
}

func (f following) change(s *session) (change wire.SubscriptionChange, err error) {
	change = wire.SubscriptionChange{
		Title:        f.Title,
		Topics:       f.Topics.names,
		Destinations: f.To.names,
		Mode:         f.Mode,
		Timing:       f.Timing,
		Edits:        f.Edits,
		EveryTelling: f.EveryTelling,
		MutedUntil:   f.Mute.end(),
		Interval:     f.Interval,
		UserAgent:    f.UserAgent,
		Shared:       f.Shared,
	}
	if f.WarnAfter != nil {
		change.WarnAfter = new(int(math.Ceil(time.Duration(*f.WarnAfter).Minutes())))
	}
	if f.Username == "" && len(f.Header) == 0 {
		return change, nil
	}
	headers, err := headersFromEnvironment(f.Header)
	if err != nil {
		return change, err
	}
	change.Credentials = &wire.Credentials{Username: f.Username, Headers: headers}
	if f.Username != "" {
		change.Credentials.Password, err = s.secret("password")
	}
	return change, err
}

type feedsAdd struct {
	URLs    []string `arg:"" name:"url" help:"The address of a feed or a site."`
	Backlog *int     `placeholder:"1" help:"How many of its newest entries to treat as new."`
	Private bool     `help:"Keep it from your team. Credentials imply this, as does a key in the address."`
	following
}

func (c feedsAdd) Run(s *session) error {
	change, err := c.change(s)
	if err != nil {
		return err
	}
	return each(s, "Fetching", c.URLs, withoutSecrets, func(address string) (wire.Subscription, error) {
		request := wire.NewSubscription{
			URL: address, Backlog: c.Backlog, Private: c.Private, SubscriptionChange: change,
		}
		return s.api.Subscribe(s.ctx, request)
	}, func(sub wire.Subscription) {
		s.say("Following %s (%s).", sub.Title, withoutSecrets(sub.URL))
		if sub.Private && !sub.Credentials && !c.Private && webaddr.MayHoldKey(sub.URL) {
			s.note("It is private, since its address may hold a key. Add --shared to let your team follow it.")
		}
	})
}

type oneFeed struct {
	Feed string `arg:"" help:"A title, an address or an id."`
}

type feedsShow struct{ oneFeed }

func (c feedsShow) Run(s *session) error {
	sub, err := subscriptions.find(s, c.Feed)
	if err != nil {
		return err
	}
	return showFeed(s, sub)
}

func showFeed(s *session, sub wire.Subscription) error {
	nameOf, err := destinations.names(s)
	if err != nil {
		return err
	}
	return report(s, sub, func(sub wire.Subscription) {
		s.field("Title", sub.Title)
		s.field("Id", sub.Source)
		s.field("Address", sub.URL)
		s.field("Private", unless(sub.Private, false))
		s.field("Topics", sub.Topics)
		s.field("Goes to", cmp.Or(nameOf(sub.Destinations), "all your destinations that are not routed-only"))
		s.field("Mode", sub.Mode)
		s.field("Timing", sub.Timing)
		s.field("Edits", unless(sub.Edits, false))
		s.field("Every telling", unless(sub.EveryTelling, false))
		s.field("Muted until", sub.MutedUntil)
		if sub.Every > 0 {
			s.field("Polled every", text.Plural(sub.Every, "minute"))
		}
		if sub.WarnAfter > 0 {
			s.field("Warn after", text.Plural(sub.WarnAfter, "minute"))
		}
		s.field("User agent", sub.UserAgent)
		s.field("Last entry", sub.Health.LastEntry)
		s.field("State", sub.Health.State)
		s.field("Failing since", sub.Health.FailingSince)
		s.field("Error", sub.Health.Error)
	})
}

type feedsRefresh struct {
	Feeds []string `arg:"" name:"feed" optional:"" help:"A title, an address or an id. By default, all of them."`
}

func (c feedsRefresh) Run(s *session) error {
	subs, err := c.chosen(s)
	if err != nil {
		return err
	}
	if len(subs) == 0 {
		return errors.New(`you follow no feeds; add one with "feedme feeds add URL"`)
	}
	type refreshed struct {
		Source string `json:"source"`
		Title  string `json:"title"`
		New    int    `json:"new"`
	}
	return each(s, "Polling", subs, subscriptions.name, func(sub wire.Subscription) (refreshed, error) {
		found, err := s.api.Refresh(s.ctx, sub.ID)
		return refreshed{sub.Source, sub.Title, found.New}, err
	}, func(r refreshed) { s.say("%s: %d new", r.Title, r.New) })
}

// chosen returns the named feeds, or with no names all feeds.
func (c feedsRefresh) chosen(s *session) ([]wire.Subscription, error) {
	if len(c.Feeds) > 0 {
		return subscriptions.findAll(s, c.Feeds)
	}
	all, err := subscriptions.all(s)
	isNotPolled := func(sub wire.Subscription) bool { return sub.Kind == domain.Inbox || sub.Kind == domain.ReaderFeed }
	return slices.DeleteFunc(all, isNotPolled), err
}
