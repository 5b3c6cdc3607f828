package simulation

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// These scenarios have users change the same things at once, as from two tabs or a script.

// change returns the call that changes the person's subscription to a source.
func (p *person) change(source string, change wire.SubscriptionChange) func(context.Context) error {
	return func(ctx context.Context) error {
		return only(p.w.service.Feeds.ChangeSubscription(ctx, p.user, p.id+source, change))
	}
}

func (p *person) subscriptions() []domain.Subscription {
	return must(p.w.store.Subscriptions(p.w.t.Context(), p.user.Team, p.id))
}

// unsubscribing has a feed's last two followers leave at once, while one of them is also editing.
func unsubscribing(w *world) {
	ada, bob := w.person("Ada"), w.person("Bob")
	shared := wire.NewSubscription{URL: w.site().url}
	shared.Shared = true
	for _, p := range []*person{ada, bob} {
		must(w.service.Feeds.Subscribe(w.t.Context(), p.user, shared))
	}
	feed := ada.subscriptions()[0].Source
	w.arm()
	for _, topic := range []string{"one", "two"} {
		edit := ada.change(feed, wire.SubscriptionChange{Topics: &[]string{topic}})
		w.request("edit", edit, edit)
	}
	for _, p := range []*person{ada, bob} {
		w.request("unsubscribe", func(ctx context.Context) error {
			return w.service.Feeds.Unsubscribe(ctx, p.user, p.id+feed)
		})
	}
	w.rest()

	listed := len(ada.subscriptions()) + len(bob.subscriptions())
	followers := len(must(w.store.Followers(w.t.Context(), domain.DefaultTeam, feed)))
	feeds := len(must(w.store.Sources(w.t.Context(), domain.DefaultTeam)))
	if listed+followers+feeds > 0 {
		w.violate("unsubscribing left %d subscriptions, %d followers and %d feeds", listed, followers, feeds)
	}
}

// rerouting sends an old subscription and a new one to destinations that are being removed. Either side may lose.
func rerouting(w *world) {
	ada := w.person("Ada")
	ada.hook(false)
	forOld, _ := ada.hook(false)
	forNew, _ := ada.hook(false)
	old := w.inbox(ada).inbox.ID
	unfollowed := must(w.service.Inboxes.Create(w.t.Context(), ada.user, wire.Named{Name: "new"})).ID
	w.arm()
	w.request("route", ada.change(old, wire.SubscriptionChange{Destinations: &[]string{forOld}}))
	w.request("subscribe", func(ctx context.Context) error {
		request := wire.NewSubscription{Source: unfollowed}
		request.Destinations = &[]string{forNew}
		return only(w.service.Feeds.Subscribe(ctx, ada.user, request))
	})
	for _, id := range []string{forOld, forNew} {
		w.request("remove", func(ctx context.Context) error { return w.service.Destinations.Delete(ctx, ada.user, id) })
	}
	w.rest()

	for _, sub := range ada.reload().subscriptions() {
		if len(sub.Destinations) > 0 && len(ada.user.Existing(sub.Destinations)) == 0 {
			w.violate("a subscription has lost its only destination, and goes everywhere")
		}
	}
}

// listEdits adds to a list and takes from it, all at once.
func listEdits(w *world) {
	ada := w.person("Ada")
	must(w.service.Rules.PutList(w.t.Context(), ada.user, "stack", []string{"kept", "old"}))
	w.arm()
	for _, change := range []wire.ListChange{{Add: []string{"one"}}, {Add: []string{"two"}}, {Remove: []string{"old"}}} {
		w.request("edit", func(ctx context.Context) error {
			return only(w.service.Rules.ChangeList(ctx, ada.user, "stack", change))
		})
	}
	w.rest()

	list := must(w.store.List(w.t.Context(), ada.user, "stack"))
	if !slices.Equal(slices.Sorted(slices.Values(list.Items)), []string{"kept", "one", "two"}) {
		w.violate("edits at once left a list with %q", list.Items)
	}
	if ada.reload().user.Lists[0] != list.Ref() {
		w.violate("a user's record describes another version of their list")
	}
}

// topicEdits adds two topics to a subscription at once.
func topicEdits(w *world) {
	ada := w.person("Ada")
	chosen := wire.Several{IDs: []string{ada.id + w.inbox(ada).inbox.ID}}
	w.arm()
	for _, topic := range []string{"one", "two"} {
		w.request("edit", func(ctx context.Context) error {
			request := wire.SeveralChange{Several: chosen, AddTopics: []string{topic}}
			return only(w.service.Feeds.ChangeSubscriptions(ctx, ada.user, request))
		})
	}
	w.rest()

	if topics := ada.subscriptions()[0].Topics; len(topics) != 2 {
		w.violate("edits at once left the topics %q", topics)
	}
}
