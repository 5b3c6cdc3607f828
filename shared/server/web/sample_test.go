package web_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// feed is an RSS feed on loopback.
type feed struct {
	*hosttest.Receiver
	title string
	items []string
}

func newFeed(a *hosttest.App, title string, entries ...string) *feed {
	f := &feed{Receiver: a.Receiver(), title: title}
	for _, entry := range entries {
		f.publish(wire.PushedAlert{Title: entry})
	}
	return f
}

func (f *feed) publish(a wire.PushedAlert) {
	e := html.EscapeString
	item := fmt.Sprintf("<item><title>%s</title><link>%s/%d</link><description>%s</description><author>%s</author></item>",
		e(a.Title), f.URL, len(f.items), e(a.Summary), e(a.Author))
	f.items = append([]string{item}, f.items...)
	f.Reply(http.StatusOK, "<rss version='2.0'><channel><title>"+e(f.title)+"</title>"+strings.Join(f.items, "")+"</channel></rss>")
}

// strand is a kind of made-up alert, which the sample's reader likes or does not.
type strand struct {
	source                 int
	author, title, summary string
	liked                  bool
}

var strands = []strand{
	{0, "Security Team", "Critical flaw in %s allows remote code execution", "An attacker needs no account. Upgrade now, or turn off the admin port until you can.", true},
	{1, "Events Desk", "Webinar: unlock the full value of %s", "Join our partners for a live session on the journey ahead. Seats are limited, so register today.", false},
	{2, "Database Guild", "How we halved query latency in %s", "A missing index, a chatty driver and one very long transaction: what the profiles showed, and what we changed.", true},
	{1, "Release Bot", "Nightly build of %s is available", "An automated build with no release notes.", false},
	{2, "Events Desk", "Last chance: early tickets for our summit on %s", "Prices rise on Friday. Sponsors get a booth and two passes.", false},
	{1, "Core Team", "Breaking changes in the next major release of %s", "The old configuration format goes away. A migration tool ships with the release candidate.", true},
}

var products = []string{"the billing service", "the search cluster", "the job queue", "the edge proxy", "the metrics store", "the mail relay", "the build cache"}

// livedIn makes an admin who has used FeedMe for some days: with feeds, an inbox, rules, destinations,
// ratings, a teammate and a channel.
func livedIn(a *hosttest.App, days int) (hosttest.User, *hosttest.Receiver) {
	u := a.NewUser(wire.NewUser{Name: "reader", Admin: true})
	a.NewUser(wire.NewUser{Name: "newcomer", Invite: true})
	a.NewUser(wire.NewUser{Name: "#security", Channel: true})
	a.User("teammate").Subscribe(wire.NewSubscription{URL: newFeed(a, "Papers of the Week", "A survey").URL})
	_, hook := u.Destination(domain.Webhook)
	u.Do(http.MethodPost, "/v1/destinations", wire.NewDestination{Kind: domain.Desktop})
	u.Rule(`has(title, "outage")`, domain.Deliver)
	u.Rule(`source == "Builds" && attributes.branch != "main"`, domain.Hold)

	var feeds []*feed
	var subs []wire.Subscription
	for i, title := range []string{"Security Advisories", "Platform News", "Engineering Blog"} {
		request := wire.NewSubscription{}
		feeds = append(feeds, newFeed(a, title, "Welcome to "+title, "What to expect from "+title))
		request.URL, request.Topics = feeds[i].URL, &[]string{[]string{"security", "work", "work"}[i]}
		subs = append(subs, u.Subscribe(request))
	}
	u.Inbox("Builds").Push(wire.PushedAlert{Title: "Build 412 passed", Tags: []string{"ci"}, Attributes: map[string]domain.Value{"branch": domain.Text("topic")}})

	random := rand.New(rand.NewPCG(1, 2))
	for day := range days {
		n, product := 6+random.IntN(10), random.IntN(len(products))
		if day == days-1 {
			n = len(strands)
		}
		a.SetClock(hosttest.Start.AddDate(0, 0, day+1))
		for i := n - 1; i >= 0; i-- {
			s := strands[i%len(strands)]
			if i >= len(strands) {
				s = strands[random.IntN(len(strands))]
			}
			a.SetClock(a.Now().Add(23 * time.Minute))
			feeds[s.source].publish(wire.PushedAlert{Title: fmt.Sprintf(s.title, products[(product+i)%len(products)]), Author: s.author, Summary: s.summary})
			u.Do(http.MethodPost, "/v1/subscriptions/"+subs[s.source].ID+"/refresh", nil)
			a.Drain()
			if item := u.Latest(); item.Verdict == domain.Deliver && (day < days-1 || i == 2) {
				u.Rate(item.ID, map[bool]domain.Thumb{true: domain.Up, false: domain.Down}[s.liked != (day < days-1 && random.IntN(25) == 0)])
			}
		}
	}
	a.Drain()
	a.SetClock(a.Now().Add(4 * time.Minute))
	return u, hook
}

// pause has a webhook say that it is gone, with an alert waiting.
func pause(u hosttest.User, hook *hosttest.Receiver) {
	hook.Reply(http.StatusGone, "this hook was removed")
	u.Inbox("Status").Push(wire.PushedAlert{Title: "An outage in the east"})
}
