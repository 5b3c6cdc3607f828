package simulation

import (
	"context"
	"encoding/json"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/source/inbound"
	"feedme/shared/store"
	"feedme/shared/wire"
)

var operator = auth.Caller{Operator: true}

// A person is a user with the receivers behind their destinations.
type person struct {
	w        *world
	id, name string
	hooks    map[string]*site
	deleted  bool
	// user is the record as the scenario last changed it.
	user domain.User
}

func (w *world) person(name string) *person {
	created := must(w.service.Accounts.CreateUser(w.t.Context(), operator, wire.NewUser{Name: name}))
	p := &person{w: w, id: created.ID, name: name, hooks: map[string]*site{}}
	w.people = append(w.people, p.reload())
	return p
}

func (p *person) reload() *person {
	p.user = must(p.w.store.User(p.w.t.Context(), domain.DefaultTeam, p.id))
	return p
}

// hook adds a webhook. A calm one is paced and rolled up as a chat is.
func (p *person) hook(calm bool) (id string, receiver *site) {
	request := wire.NewDestination{Kind: domain.Webhook}
	request.Calm = &calm
	return p.destination(request)
}

// destination adds a destination with a receiver of its own.
func (p *person) destination(request wire.NewDestination) (id string, receiver *site) {
	receiver = p.w.site()
	request.URL = &receiver.url
	id = must(p.w.service.Destinations.Create(p.w.t.Context(), p.user, request)).ID
	p.reload().hooks[id] = receiver
	return id, receiver
}

func (p *person) desktop() {
	must(p.w.service.Destinations.Create(p.w.t.Context(), p.user, wire.NewDestination{Kind: domain.Desktop}))
	p.reload()
}

func (p *person) hold(when string) {
	must(p.w.service.Rules.Create(p.w.t.Context(), p.user, wire.RuleChange{When: &when, Action: new(domain.Hold)}))
}

func (p *person) settings(change wire.SettingsChange) func(context.Context) error {
	return func(ctx context.Context) error { return only(p.w.service.Settings.Change(ctx, p.user, change)) }
}

// only drops the answer of a call.
func only[T any](_ T, err error) error { return err }

// history returns the person's decisions, and their alerts by id.
func (p *person) history() ([]domain.Decision, map[string]domain.Alert) {
	decisions := must(p.w.store.Decisions(p.w.t.Context(), p.user, store.Span{}))
	ids := make([]string, len(decisions))
	for i, d := range decisions {
		ids[i] = d.Alert
	}
	return decisions, must(p.w.store.Alerts(p.w.t.Context(), domain.DefaultTeam, ids))
}

// rate returns the calls that give the alert with a title each thumb in turn. The last is to stand.
func (p *person) rate(title string, thumbs ...domain.Thumb) (calls []func(context.Context) error) {
	decisions, alerts := p.history()
	i := slices.IndexFunc(decisions, func(d domain.Decision) bool { return alerts[d.Alert].Title == title })
	if i < 0 {
		p.w.violate("%s has no decision on %q to rate", p.name, title)
		return nil
	}
	alert := decisions[i].Alert
	p.w.thumbs[subject{p, alert}] = thumbs[len(thumbs)-1]
	for _, thumb := range thumbs {
		calls = append(calls, func(ctx context.Context) error {
			return only(p.w.service.Ratings.Rate(ctx, p.user, alert, wire.NewRating{Rating: thumb}))
		})
	}
	return calls
}

func (p *person) remove(ctx context.Context) error {
	p.deleted = true
	_, err := p.w.service.Accounts.DeleteUser(ctx, operator, "", p.id, wire.Removal{})
	return err
}

// A source is an inbox or a feed, with the people who are promised its alerts.
type source struct {
	w         *world
	followers []*person
	inbox     wire.Inbox
	*site
	subscription string
}

func (w *world) inbox(followers ...*person) *source {
	inbox := must(w.service.Inboxes.Create(w.t.Context(), followers[0].user, wire.Named{Name: "inbox " + domain.RandomID(6)}))
	for _, p := range followers {
		must(w.service.Feeds.Subscribe(w.t.Context(), p.user, wire.NewSubscription{Source: inbox.ID}))
	}
	return &source{w: w, followers: followers, inbox: inbox}
}

func (w *world) feed(private bool, followers ...*person) *source {
	s := &source{w: w, followers: followers, site: w.site()}
	for _, p := range slices.Backward(followers) {
		s.subscription = must(w.service.Feeds.Subscribe(w.t.Context(), p.user, wire.NewSubscription{URL: s.url, Private: private})).ID
	}
	return s
}

func (s *source) promise(titles []string) {
	for _, p := range s.followers {
		for _, title := range titles {
			s.w.owed[subject{p, title}] = true
		}
	}
}

// push returns the call that pushes alerts, each with its title as its id.
func (s *source) push(titles ...string) func(context.Context) error {
	alerts := make([]wire.PushedAlert, len(titles))
	for i, title := range titles {
		alerts[i] = wire.PushedAlert{ID: title, Title: title}
	}
	return s.pushAlerts(alerts...)
}

func (s *source) pushAlerts(alerts ...wire.PushedAlert) func(context.Context) error {
	for _, alert := range alerts {
		s.promise([]string{alert.Title})
	}
	return func(ctx context.Context) error {
		return only(s.w.service.Inboxes.Push(ctx, s.inbox.ID, s.inbox.Token, inbound.Request{}, func() ([]byte, error) { return json.Marshal(alerts) }))
	}
}

// publish returns the call that puts entries at the top of a feed.
func (s *source) publish(titles ...string) func(context.Context) error {
	s.promise(titles)
	return func(context.Context) error {
		if !slices.Contains(s.entries, titles[0]) {
			s.entries = slices.Concat(titles, s.entries)
		}
		return nil
	}
}

func (s *source) refresh(ctx context.Context) error {
	return only(s.w.service.Feeds.Refresh(ctx, s.followers[0].user, s.subscription))
}

// arm ends the set-up.
func (w *world) arm() {
	w.rest()
	w.armed = true
}
