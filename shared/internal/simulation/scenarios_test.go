package simulation

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// The scenarios are small, so that a fault at each of their writes in turn takes little time.
var scenarios = map[string]func(*world){
	"pushes":         pushes,
	"large-push":     largePush,
	"polls":          polls,
	"joining":        joining,
	"failing-feed":   failingFeed,
	"one-link":       oneLink,
	"one-story":      oneStory,
	"outage":         outage,
	"dead-hook":      deadHook,
	"overstay":       overstay,
	"refusals":       refusals,
	"mended":         mended,
	"flapping":       flapping,
	"alarm-storm":    alarmStorm,
	"capped":         capped,
	"calm":           calm,
	"check-ins":      checkIns,
	"presses":        presses,
	"ratings":        ratings,
	"rule-meanwhile": ruleMeanwhile,
	"second-look":    secondLook,
	"deletion":       deletion,
	"move":           move,

	"users-unsubscribe": unsubscribing,
	"users-reroute":     rerouting,
	"users-lists":       listEdits,
	"users-topics":      topicEdits,
}

func numbered(title string, n int) (titles []string) {
	for i := range n {
		titles = append(titles, fmt.Sprint(title, " ", i))
	}
	return titles
}

// pair makes two people with a webhook each.
func (w *world) pair() (ada, bob *person) {
	ada, bob = w.person("Ada Lovelace"), w.person("Bob Kahn")
	ada.hook(false)
	bob.hook(false)
	return ada, bob
}

// pushes has two senders, whose ids overlap.
func pushes(w *world) {
	ada, bob := w.pair()
	bob.hold(`title == "two"`)
	inbox := w.inbox(ada, bob)
	w.arm()
	w.request("push", inbox.push("one", "two"))
	w.request("push", inbox.push("two", "three"))
}

// ruleMeanwhile saves a rule while alerts are being decided, so that a repeated step would decide otherwise.
func ruleMeanwhile(w *world) {
	ada, bob := w.pair()
	inbox := w.inbox(ada, bob)
	w.arm()
	w.request("push", inbox.push("one", "two"))
	w.request("push", inbox.push("three"), func(ctx context.Context) error {
		return only(w.service.Rules.Create(ctx, bob.user, wire.RuleChange{When: new("true"), Action: new(domain.Hold)}))
	})
}

// largePush takes more than one transaction, and more than one run of the classify step.
func largePush(w *world) {
	people := []*person{w.person("Ada"), w.person("Bob"), w.person("Cyd")}
	people[0].hook(false)
	for _, p := range people {
		p.hold(`title != "alert 70"`)
	}
	inbox := w.inbox(people...)
	w.arm()
	w.request("push", inbox.push(numbered("alert", 100)...))
}

// polls overlap while the feed changes. Then an entry leaves the feed and comes back.
func polls(w *world) {
	ada, bob := w.person("Ada"), w.person("Bob")
	ada.hook(false)
	feed := w.feed(false, ada, bob)
	w.arm()
	w.pollAll(0)
	w.request("refresh", feed.publish("one"), feed.refresh)
	w.request("refresh", feed.refresh, feed.publish("two"), feed.refresh)
	w.rest()
	all := feed.entries
	feed.entries = all[:1]
	w.request("refresh", feed.refresh)
	w.rest()
	feed.entries = all
}

// joining subscribes while the feed is being polled for someone else.
func joining(w *world) {
	ada, bob := w.person("Ada"), w.person("Bob")
	bob.hook(false)
	feed := w.feed(false, ada)
	w.arm()
	w.request("refresh", feed.publish("one"), feed.refresh, feed.publish("two"), feed.refresh)
	subscribed := false
	w.request("subscribe", func(ctx context.Context) error {
		err := only(w.service.Feeds.Subscribe(ctx, bob.user, wire.NewSubscription{URL: feed.url}))
		subscribed = subscribed || err == nil
		return err
	})
	if w.rest(); subscribed { // a feed that could not be fetched is refused
		feed.followers = append(feed.followers, bob)
	}
	w.request("refresh", feed.publish("three"), feed.refresh)
}

// failingFeed tells its subscriber once that it has failed for a day, and once that it is back.
func failingFeed(w *world) {
	ada := w.person("Ada")
	ada.hook(false)
	feed := w.feed(false, ada)
	feed.status = http.StatusInternalServerError
	w.pollAll(0)
	w.arm()
	w.pollAll(25 * time.Hour)
	w.request("refresh", feed.refresh)
	w.rest()
	feed.status = 0
	w.request("refresh", feed.publish("one"), feed.refresh)
	w.request("refresh", feed.refresh)
}

// oneStory is told by two feeds at once, to a person and to a program.
func oneStory(w *world) {
	ada := w.person("Ada")
	ada.hook(true)
	ada.hook(false)
	first, second := w.feed(false, ada), w.feed(false, ada)
	w.arm()
	w.request("refresh", first.publish("Volcano erupts on the island of Tarvo and thousands flee"), first.refresh)
	w.request("refresh", second.publish("Thousands flee as Tarvo volcano erupts"), second.refresh)
}

// oneLink comes from two sources at once.
func oneLink(w *world) {
	ada := w.person("Ada")
	ada.hook(false)
	first, second := w.inbox(ada), w.inbox(ada)
	w.arm()
	w.request("push", first.pushAlerts(wire.PushedAlert{ID: "1", Title: "one", URL: "https://news.example/2026/story"}))
	w.request("push", second.pushAlerts(wire.PushedAlert{ID: "1", Title: "two", URL: "https://news.example/2026/story"}))
}

// outage outlasts the first minute of quick retries.
func outage(w *world) {
	ada := w.person("Ada")
	_, hook := ada.hook(false)
	inbox := w.inbox(ada)
	hook.status = http.StatusServiceUnavailable
	w.request("push", inbox.push("one"))
	w.run(55 * time.Second)
	w.armed = true
	w.request("push", inbox.push("two"))
	w.run(10 * time.Second)
	hook.status = 0
}

// deadHook pauses, which its user hears of once, and is then resumed.
func deadHook(w *world) {
	ada := w.person("Ada")
	id, hook := ada.hook(false)
	ada.desktop()
	inbox := w.inbox(ada)
	hook.status = http.StatusGone
	w.arm()
	w.request("push", inbox.push("one"))
	w.run(20 * time.Minute)
	hook.status = 0
	w.request("resume", func(ctx context.Context) error { return only(w.service.Destinations.Resume(ctx, ada.user, id)) })
}

// overstay has a worker hang with a failure in hand until its successor has delivered.
func overstay(w *world) {
	ada := w.person("Ada")
	_, hook := ada.hook(false)
	inbox := w.inbox(ada)
	hook.status = http.StatusServiceUnavailable
	w.arm()
	others, hung := w.plan, false
	w.plan = func(c *call, writes int) fault {
		if c.name == "deliver" && strings.HasPrefix(c.what, "put default/pending") && !hung {
			hung, hook.status = true, 0
			w.request("push", inbox.push("two"))
			return stall
		}
		return others(c, writes)
	}
	w.request("push", inbox.push("one"))
	w.run(time.Hour)
	hook.status = 0
}

// calm has a roll-up, a digest, and quiet hours that begin meanwhile.
func calm(w *world) {
	ada := w.person("Ada")
	ada.hook(true)
	burst, daily := w.inbox(ada), w.inbox(ada)
	must(w.service.Feeds.Subscribe(w.t.Context(), ada.user, wire.NewSubscription{
		Source: daily.inbox.ID, SubscriptionChange: wire.SubscriptionChange{Timing: new(domain.Daily)},
	}))
	w.arm()
	w.request("push", daily.push("one", "two"))
	w.request("push", burst.push(numbered("burst", 12)...), ada.settings(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "14:00"}}), burst.push("three"))
}

// refusals has a chat that refuses everything for a while, and one alert for good.
func refusals(w *world) {
	ada := w.person("Ada")
	_, chat := ada.destination(wire.NewDestination{Kind: domain.Slack})
	inbox := w.inbox(ada)
	chat.status = http.StatusBadRequest
	chat.poison = "poison"
	w.arm()
	w.request("push", inbox.push("poison", "one"))
	w.run(12 * time.Second)
	chat.status = 0
	w.request("push", inbox.push("two"))

	// An alert is given up only if it is refused right after another got through. A fault can spoil that
	// evidence, and the alert then rightly waits for the next one.
	for _, title := range []string{"three", "four"} {
		w.run(20 * time.Minute)
		w.request("push", inbox.push(title))
	}
}

// capped has alerts pass a daily cap, while others come just as the digest is being sent.
func capped(w *world) {
	ada := w.person("Ada")
	request := wire.NewDestination{Kind: domain.Slack}
	request.DailyCap = new(1)
	ada.destination(request)
	inbox := w.inbox(ada)
	w.request("settings", ada.settings(wire.SettingsChange{Digest: &domain.Digest{At: "12:01"}}))
	w.arm()
	w.request("push", inbox.push("one", "two"), inbox.push("three"))
	digestAt := w.now().Truncate(time.Hour).Add(time.Minute)
	w.requestAfter(digestAt.Sub(w.now()), "push", []func(context.Context) error{inbox.push("four"), inbox.push("five")})
}

// mended has a chat give up an alert, and then get a new address, which takes it.
func mended(w *world) {
	ada := w.person("Ada")
	id, chat := ada.destination(wire.NewDestination{Kind: domain.Slack})
	inbox := w.inbox(ada)
	chat.poison = "poison"
	w.request("push", inbox.push("poison", "one"))
	w.run(time.Minute)
	w.arm()
	chat.poison = ""
	w.mustAllArrive = true
	w.request("change", func(ctx context.Context) error {
		return only(w.service.Destinations.Change(ctx, ada.user, id, wire.DestinationChange{URL: new(chat.url + "/new")}))
	})
}

// state returns the nth state of an alarm.
func state(alarm string, n int) wire.PushedAlert {
	title := fmt.Sprint(alarm, " state ", n)
	attributes := map[string]domain.Value{"fingerprint": domain.Text(alarm), "state": domain.Text(title)}
	return wire.PushedAlert{ID: title, Title: title, Attributes: attributes}
}

// flapping has an alarm change its state while a webhook and a chat fail now and then. Its last state is critical.
func flapping(w *world) {
	ada := w.person("Ada")
	_, hook := ada.hook(false)
	_, chat := ada.destination(wire.NewDestination{Kind: domain.Slack})
	critical := wire.RuleChange{When: new(`title == "db state 4"`), Action: new(domain.Deliver), Priority: new(domain.Critical)}
	must(w.service.Rules.Create(w.t.Context(), ada.user, critical))
	inbox := w.inbox(ada)
	w.arm()
	w.request("push", inbox.pushAlerts(state("db", 1), state("db", 2)))
	w.run(2 * time.Second)
	hook.status, chat.status = http.StatusServiceUnavailable, http.StatusServiceUnavailable
	w.request("push", inbox.pushAlerts(state("db", 3)))
	w.run(2 * time.Second)
	hook.status, chat.status = 0, 0
	w.request("push", inbox.pushAlerts(state("db", 4)))
}

// alarmStorm has alarms change their states in a crowd, and again while the roll-up is on its way.
func alarmStorm(w *world) {
	ada := w.person("Ada")
	ada.hook(true)
	inbox := w.inbox(ada)
	var crowd []wire.PushedAlert
	for _, alarm := range numbered("alarm", 11) {
		crowd = append(crowd, state(alarm, 1))
	}
	w.arm()
	w.request("push", inbox.pushAlerts(append(crowd, state("alarm 0", 2))...))
	w.run(time.Second)
	w.request("push", inbox.pushAlerts(state("alarm 0", 3), state("alarm 1", 2)))
}
