package config

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/service"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

// subscription returns the first that matches, or else one with no id and the defaults.
func (p *planner) subscription(matches func(wire.Subscription) bool) wire.Subscription {
	if i := slices.IndexFunc(p.subscriptions, matches); i >= 0 {
		return p.subscriptions[i]
	}
	return wire.Subscription{Mode: domain.Auto, Timing: domain.Instant}
}

func (p *planner) change(old wire.Subscription, want Following) wire.SubscriptionChange {
	change := wire.SubscriptionChange{
		Title:        changed(text.Shorten(p.following(old).Title, maxName), text.Shorten(text.Line(want.Title), maxName)),
		Destinations: p.reroute(old.Destinations, want.To, want.Lines),
		Mode:         changed(old.Mode, cmp.Or(want.Mode, domain.Auto)),
		Timing:       changed(old.Timing, cmp.Or(want.Timing, domain.Instant)),
		Edits:        changed(old.Edits, want.Edits),
	}
	if topics := tidy(want.Topics); !slices.Equal(old.Topics, topics) {
		change.Topics = &topics
	}
	return change
}

// subscribe delivers none of a source's present entries, since a file may add hundreds of feeds.
func (p *planner) subscribe(ctx context.Context, c client.Client, request wire.NewSubscription, lines Lines) error {
	request.Backlog = new(0)
	sub, err := client.Call[wire.Subscription](ctx, c, http.MethodPost, "/v1/subscriptions", request)
	p.claimed[string(sub.Kind)+sub.Source] = lines.of("")
	return err
}

func (p *planner) feed(entry Feed) {
	old, address, ok := p.findFeed(entry)
	if !ok || !p.claim("feed", cmp.Or(old.Source, entry.Source, address), entry.Lines) {
		return
	}
	change := p.change(old, entry.Following)
	if change.Credentials = p.credentials(entry, old); entry.Interval != nil { // it is the team's, so it stays if the file is silent
		change.Interval = changed(old.Interval, *entry.Interval)
		if *entry.Interval > domain.MaxInterval {
			p.add(entry.Lines.of("interval_minutes"), "interval_minutes must be at most %d", domain.MaxInterval)
		}
	}
	if old.ID != "" {
		if !old.Private && (entry.Private || change.Credentials != nil) {
			p.add(entry.Lines.of("private"), `you follow this feed as one that the team shares; to make it private, first run "feedme feeds remove %s"`, old.Source)
		}
		p.patch("feed", old.Title, entry.Lines, "/v1/subscriptions/"+old.ID, change)
		return
	}
	name := cmp.Or(entry.Source, entry.URL)
	request := wire.NewSubscription{URL: address, Source: entry.Source, Private: entry.Private, SubscriptionChange: change}
	p.Steps = append(p.Steps, Step{Action: Add, Kind: "feed", Name: name, Line: entry.Lines.of(""), run: func(ctx context.Context, c client.Client) error {
		return p.subscribe(ctx, c, request, entry.Lines)
	}})
}

// findFeed returns an entry's subscription, and the address to subscribe to if there is none.
func (p *planner) findFeed(entry Feed) (old wire.Subscription, address string, ok bool) {
	if entry.Source != "" {
		return p.subscription(func(sub wire.Subscription) bool { return sub.Source == entry.Source }), "", true
	}
	line := entry.Lines.of("url")
	address, unset := expand(entry.URL, p.getenv)
	if unset != "" {
		if old = p.byPublicAddress[entry.URL]; old.ID == "" {
			p.add(line, "%s is not set in the environment, and the feed's address needs it", unset)
		}
		return old, "", old.ID != ""
	}
	address, err := feed.Address(address)
	if origin, _, _ := splitAddress(address); strings.Contains(origin, "@") {
		p.add(line, "take the user and the password out of the url, and give them as username and password: ${NAME}")
		return old, "", false
	}
	if err != nil {
		p.add(line, "%v", err)
		return old, "", false
	}
	return p.subscription(func(sub wire.Subscription) bool { return sub.URL == address && !sub.URLMasked || sub.Via == address }), address, true
}

// credentials returns an entry's, if they are all set and differ from the server's.
func (p *planner) credentials(entry Feed, old wire.Subscription) *wire.Credentials {
	if entry.Username+entry.Password == "" && len(entry.Headers) == 0 {
		return nil
	}
	complete := true
	need := func(value, unset string) string {
		if unset != "" {
			complete = false
			p.without(unset, old.Credentials, entry.Lines.of(""))
		}
		return value
	}
	credentials := wire.Credentials{
		Username: need(expand(entry.Username, p.getenv)), Password: need(p.secret(entry.Password, "password", entry.Lines.of("password"))),
		Headers: map[string]string{},
	}
	for name, value := range entry.Headers {
		credentials.Headers[name] = need(p.secret(value, "the header "+name, entry.Lines.of("headers")))
	}
	if !complete || service.HeadersHash(old.Source, credentials) == old.HeadersHash {
		return nil
	}
	return &credentials
}

func (p *planner) inbox(entry Inbox) {
	name, source := text.Line(entry.Name), entry.Source
	switch named := p.inboxesNamed(name); {
	case source != "":
	case name == "":
		p.add(entry.Lines.of("name"), "the inbox needs a name")
		return
	case len(named) > 1:
		p.add(entry.Lines.of("name"), "the team has several inboxes called %q; add source: and one of %s", name, strings.Join(named, ", "))
		return
	case len(named) == 1:
		source = named[0]
	}
	if !p.claim("inbox", cmp.Or(source, strings.ToLower(name)), entry.Lines) {
		return
	}
	old := p.subscription(func(sub wire.Subscription) bool { return sub.Source == source })
	change := p.change(old, entry.Following)
	if old.ID != "" {
		p.patch("inbox", old.Title, entry.Lines, "/v1/subscriptions/"+old.ID, change)
		return
	}
	step := Step{Action: Add, Kind: "inbox", Name: cmp.Or(name, source), Line: entry.Lines.of("")}
	if source == "" {
		step.Advice = `it is new to the team; "feedme inboxes replace-token NAME" prints a token to push with`
	}
	step.run = func(ctx context.Context, c client.Client) error {
		if source == "" {
			inbox, err := client.Call[wire.Inbox](ctx, c, http.MethodPost, "/v1/inboxes", wire.Named{Name: name})
			if source = inbox.ID; err != nil {
				return err
			}
		}
		return p.subscribe(ctx, c, wire.NewSubscription{Source: source, SubscriptionChange: change}, entry.Lines)
	}
	p.Steps = append(p.Steps, step)
}
