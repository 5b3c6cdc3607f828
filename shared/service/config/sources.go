package config

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/internal/webaddr"
	"feedme/shared/service/feeds"
	"feedme/shared/source/feed"
	"feedme/shared/wire"
)

// feedPlanner finds the subscription of each entry under feeds.
type feedPlanner struct {
	*planner
	byAddress map[string]followed
	// byVariable finds a feed by a variable that an export wrote for its address, so that one need not be set.
	byVariable map[string]followed
	// named has the sources that some entry names by their id or their present address.
	named map[string]bool
}

func newFeedPlanner(p *planner, entries []wire.NewSubscription) *feedPlanner {
	fp := &feedPlanner{
		planner: p, byAddress: map[string]followed{}, byVariable: map[string]followed{}, named: map[string]bool{},
	}
	for _, f := range p.have.following {
		if f.view.Via != "" {
			fp.byAddress[f.view.Via] = f
		}
		if f.sub.URL != "" { // the address that the user gave, from which the feed may have moved
			fp.addVariables(f, f.sub.URL)
		}
	}
	for _, f := range p.have.following { // second, since a feed's own address counts for more
		if f.source.Kind == domain.Feed && !f.view.URLMasked {
			fp.byAddress[f.view.URL] = f
			fp.addVariables(f, f.view.URL)
		}
	}
	for _, entry := range entries {
		if f, _, err := fp.find(entry); err == nil { // a mistake is reported when the entry is planned
			fp.named[f.source.ID] = true
		}
	}
	return fp
}

func (p *feedPlanner) addVariables(f followed, address string) {
	p.byVariable[feedVariable(address, "")] = f
	p.byVariable[privateVariable(address, "")] = f
}

// movedFrom returns the followed feed that has moved away from an address, which is zero if there is none. If
// another entry is for that feed, the user wants whatever is at the old address as well.
func (p *feedPlanner) movedFrom(address string) followed {
	for _, f := range p.have.following {
		hadAddress := f.source.Kind == domain.Feed && (f.sub.URL == address || f.source.WasCalled(address))
		if hadAddress && !p.named[f.source.ID] {
			return f
		}
	}
	return followed{}
}

func (p *feedPlanner) plan(entry wire.NewSubscription) error {
	old, address, err := p.find(entry)
	if err != nil {
		return err
	}
	if old.view.ID == "" && address != "" {
		old = p.movedFrom(address)
	}
	if err := p.claim("feed", cmp.Or(old.source.ID, entry.Source, address)); err != nil {
		return err
	}
	if entry.Private && entry.Shared {
		return errors.New("a feed is either private or shared; keep one of the two")
	}
	request := entry
	request.URL = address
	request.Credentials, err = p.credentials(entry.Credentials, old)
	if err != nil {
		return err
	}
	wanted, err := p.wantedSubscription(request.SubscriptionChange)
	if err != nil {
		return err
	}
	if old.view.ID != "" {
		return p.change(old, wanted, request)
	}

	if err := feeds.ApplyFeed(&domain.Source{Owner: p.have.user.ID}, request.SubscriptionChange); err != nil {
		return err
	}
	described := wire.Step{Action: wire.StepAdd, Kind: "feed", Name: cmp.Or(entry.Source, entry.URL)}
	p.add(described, func(ctx context.Context, user domain.User) error { return p.subscribe(ctx, user, request) })
	return nil
}

// find returns an entry's subscription or, if there is none, the address to subscribe to.
func (p *feedPlanner) find(entry wire.NewSubscription) (followed, string, error) {
	if entry.Source != "" {
		return p.have.followed(entry.Source), "", nil
	}
	secrets := expansion{variables: p.variables}
	typed := secrets.expand(entry.URL)
	if len(secrets.unset) > 0 {
		old, ok := p.byVariable["${"+secrets.unset[0]+"}"]
		if !ok {
			return old, "", inField("url", "%s is not set in the environment, and the feed's address needs it",
				secrets.unset[0])
		}
		return old, "", nil
	}
	address, err := feed.Address(typed)
	if _, host, _, _ := splitAddress(address); strings.Contains(host, "@") {
		return followed{}, "", inField("url",
			"take the user and the password out of the url, and give them as username and password: ${NAME}")
	}
	if err != nil {
		return followed{}, "", fieldError{"url", err}
	}
	return p.byAddress[address], address, nil
}

// credentials returns an entry's with the values of their variables, or nil if the server's are to stay.
func (p *feedPlanner) credentials(written *wire.Credentials, old followed) (*wire.Credentials, error) {
	if written == nil || written.IsEmpty() {
		return nil, nil
	}
	err := cmp.Or(
		checkNotWrittenOut(written.Password, "password", "password"),
		checkHeadersNotWrittenOut(written.Headers),
	)
	if err != nil {
		return nil, err
	}
	secrets := expansion{variables: p.variables}
	credentials := wire.Credentials{
		Username: secrets.expand(written.Username),
		Password: secrets.expand(written.Password),
		Headers:  secrets.expandAll(written.Headers),
	}
	complete, err := p.isComplete(secrets, "credentials", old.view.Credentials)
	if !complete {
		return nil, err
	}
	return &credentials, nil
}

// change plans for a feed that the user follows. What belongs to the feed holds for the whole team, so it stays
// as it is unless the entry names it.
func (p *feedPlanner) change(old followed, wanted domain.Subscription, request wire.NewSubscription) error {
	if !old.view.Private && (request.Private || request.Credentials != nil) {
		return inField("private", "you follow this feed as one that the team shares; "+
			`to make it private, first run "feedme feeds remove %s"`, old.source.ID)
	}
	source := old.source
	if err := feeds.ApplyFeed(&source, request.SubscriptionChange); err != nil {
		return err
	}
	change := p.subscriptionDifference(old, wanted, source)
	fields := fieldsOf(change)
	if !maps.Equal(old.source.Headers, source.Headers) {
		change.Credentials = request.Credentials
		fields = append(fields, "credentials")
	}
	if request.Shared && (old.view.Private || webaddr.HasHiddenKey(old.source)) {
		change.Shared = true
		fields = append(fields, "shared")
	}
	p.changeSubscription(old, change, fields)
	return nil
}

// planInbox plans one of all the entries under inboxes.
func (p *planner) planInbox(entry wire.InboxEntry, all []wire.InboxEntry) error {
	name := text.Line(entry.Name)
	source, err := p.findInbox(name, entry.Source)
	if err != nil {
		return err
	}
	if source == "" {
		source = p.renamedFrom(name, all)
	}
	if err := p.claim("inbox", cmp.Or(source, strings.ToLower(name))); err != nil {
		return err
	}
	if feeds.ChangesFeed(entry.SubscriptionChange) {
		return feeds.ErrNotPolled
	}
	wanted, err := p.wantedSubscription(entry.SubscriptionChange)
	if err != nil {
		return err
	}
	if old := p.have.followed(source); old.view.ID != "" {
		change := p.subscriptionDifference(old, wanted, old.source)
		p.changeSubscription(old, change, fieldsOf(change))
		return nil
	}

	described := wire.Step{Action: wire.StepAdd, Kind: "inbox", Name: cmp.Or(name, source)}
	if source == "" {
		described.Advice = `it is new to the team; "feedme inboxes replace-token NAME" prints a token to push with`
	}
	p.add(described, func(ctx context.Context, user domain.User) error {
		request := wire.NewSubscription{Source: source, SubscriptionChange: entry.SubscriptionChange}
		if source == "" {
			inbox, err := p.service.Inboxes.Create(ctx, user, wire.Named{Name: name})
			if err != nil {
				return err
			}
			request.Source = inbox.ID
		}
		return p.subscribe(ctx, user, request)
	})
	return nil
}

// findInbox returns the id of an entry's inbox, which is empty if the team does not have it yet.
func (p *planner) findInbox(name, source string) (string, error) {
	named := p.have.inboxesNamed(name)
	switch {
	case source != "":
		return source, nil
	case name == "":
		return "", errors.New("the inbox needs a name")
	case len(named) > 1:
		return "", inField("name", "the team has several inboxes called %q; add source: and one of %s",
			name, strings.Join(named, ", "))
	case len(named) == 1:
		return named[0], nil
	default:
		return "", nil
	}
}

// renamedFrom is movedFrom for inboxes. It returns the id of the followed one that once had a name, or "".
func (p *planner) renamedFrom(name string, entries []wire.InboxEntry) string {
	for _, f := range p.have.following {
		namesIt := func(entry wire.InboxEntry) bool {
			return entry.Source == f.source.ID || strings.EqualFold(text.Line(entry.Name), f.source.Title)
		}
		if f.source.Kind == domain.Inbox && f.source.WasCalled(name) && !slices.ContainsFunc(entries, namesIt) {
			return f.source.ID
		}
	}
	return ""
}

// wantedSubscription returns the subscription that an entry describes.
func (p *planner) wantedSubscription(entry wire.SubscriptionChange) (domain.Subscription, error) {
	wanted := feeds.NewSubscription(p.have.user)
	if err := p.checkRoute(entry.Destinations); err != nil {
		return wanted, err
	}
	err := feeds.ApplySubscription(p.future, &wanted, entry)
	return wanted, err
}

func (p *planner) subscriptionDifference(
	old followed, sub domain.Subscription, source domain.Source,
) wire.SubscriptionChange {
	change := difference(followingSettings(old.sub, old.source), followingSettings(sub, source))
	change.Destinations = byName(p.future, change.Destinations)
	return change
}

func (p *planner) changeSubscription(old followed, change wire.SubscriptionChange, fields []string) {
	described := wire.Step{Action: wire.StepChange, Kind: string(old.source.Kind), Name: old.view.Title, Fields: fields}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Feeds.ChangeSubscription(ctx, user, old.view.ID, change)
		return err
	})
}

// subscribe delivers none of a source's present entries, since a configuration may add hundreds of feeds.
func (p *planner) subscribe(ctx context.Context, user domain.User, request wire.NewSubscription) error {
	request.Backlog = new(0)
	_, err := p.service.Feeds.Subscribe(ctx, user, request)
	return err
}
