package classify_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

const (
	harbourStory   = "Harbour bridge closes for urgent repairs"
	harbourSummary = "Engineers found cracks in two girders."
	harbourLink    = "https://example.org/2026/harbour"
)

// feed is a feed on loopback that a user follows.
type feed struct {
	user hosttest.User
	site *hosttest.Receiver
	sub  wire.Subscription
}

func follow(user hosttest.User, title string, settings wire.SubscriptionChange) feed {
	site := user.App.Receiver()
	site.Answer(hosttest.RSSHandler())
	settings.Title = &title
	sub := user.Subscribe(wire.NewSubscription{URL: site.URL + "/feed", Backlog: new(0), SubscriptionChange: settings})
	return feed{user, site, sub}
}

// list has the feed list one entry, and polls it.
func (f feed) list(entry domain.Alert) {
	app := f.user.App
	app.SetClock(app.Now().Add(time.Second))
	f.site.Answer(hosttest.RSSHandler(fmt.Sprintf(
		"<item><title>%s</title><link>%s</link><description>%s</description>%s</item>",
		entry.Title, entry.URL, entry.Summary, hosttest.RSSDate(app.Now()))))
	f.user.Do(http.MethodPost, "/v1/subscriptions/"+f.sub.ID+"/refresh", nil)
}

// publish lists an entry, waits until it is decided, and returns it.
func (f feed) publish(entry domain.Alert) domain.Item {
	f.list(entry)
	f.user.App.Advance(3 * time.Second)
	return f.user.Latest()
}

var harbour = domain.Alert{Title: harbourStory, URL: harbourLink}

func TestOneStoryOneMessage(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	gazette, other := follow(r.User, "Gazette", wire.SubscriptionChange{}), follow(r.User, "Other", wire.SubscriptionChange{})
	delivered := 0
	for name, c := range map[string]struct {
		first, second domain.Alert
		want          domain.Verdict
	}{
		"link": {
			domain.Alert{Title: "One", URL: "https://example.org/a"},
			domain.Alert{Title: "Two", URL: "http://www.example.org/a/?utm_source=x"}, domain.Duplicate,
		},
		"paper": {
			domain.Alert{Title: "Five", URL: "https://arxiv.org/abs/2401.01234"},
			domain.Alert{Title: "Six", URL: "https://arxiv.org/pdf/2401.01234v2"}, domain.Duplicate,
		},
		"title and summary": {
			domain.Alert{Title: harbourStory, URL: "https://a.example/1", Summary: harbourSummary},
			domain.Alert{Title: "Breaking: " + harbourStory, URL: "https://b.example/1", Summary: harbourSummary}, domain.Duplicate,
		},
		"title alone": {
			domain.Alert{Title: "Delays in sending SMS messages", URL: "https://a.example/2", Summary: "Our carrier in Spain is slow."},
			domain.Alert{Title: "Delays in sending SMS messages", URL: "https://b.example/2", Summary: "Codes are late in Canada."}, domain.Deliver,
		},
	} {
		first, second := gazette.publish(c.first), other.publish(c.second)
		if second.Verdict != c.want || (second.DuplicateOf == first.ID) != (c.want == domain.Duplicate) {
			t.Errorf("%s: got %+v", name, second)
		}
		delivered++
		if c.want == domain.Duplicate {
			hosttest.ExpectSaid(t, second.Reason.Text, "Gazette", first.Title)
		} else {
			delivered++
		}
	}
	r.Outlet.Messages(delivered)
}

func TestWhatMakesNoDuplicate(t *testing.T) {
	plain := wire.SubscriptionChange{}
	for name, before := range map[string]func(r *hosttest.Reader) (second wire.SubscriptionChange){
		"over a week ago": func(r *hosttest.Reader) wire.SubscriptionChange {
			follow(r.User, "Gazette", plain).publish(harbour)
			r.App.SetClock(r.App.Now().Add(7*24*time.Hour + time.Minute))
			return plain
		},
		"a held copy": func(r *hosttest.Reader) wire.SubscriptionChange {
			r.Rule(`source == "Gazette"`, domain.Hold)
			follow(r.User, "Gazette", plain).publish(harbour)
			return plain
		},
		"a teammate's copy": func(r *hosttest.Reader) wire.SubscriptionChange {
			follow(r.App.User("bo"), "Gazette", plain).publish(harbour)
			return plain
		},
		"a rule that delivers": func(r *hosttest.Reader) wire.SubscriptionChange {
			follow(r.User, "Gazette", plain).publish(harbour)
			r.Rule(`has(title, "bridge")`, domain.Deliver)
			return plain
		},
		"an unfiltered subscription": func(r *hosttest.Reader) wire.SubscriptionChange {
			follow(r.User, "Gazette", plain).publish(harbour)
			return wire.SubscriptionChange{Mode: new(domain.Unfiltered)}
		},
		"a pushed copy": func(r *hosttest.Reader) wire.SubscriptionChange {
			r.News.Push(wire.PushedAlert{Title: harbourStory, URL: harbourLink})
			return plain
		},
		"a copy that waits for a later digest": func(r *hosttest.Reader) wire.SubscriptionChange {
			follow(r.User, "Gazette", wire.SubscriptionChange{Timing: new(domain.Weekly)}).publish(harbour)
			return wire.SubscriptionChange{Timing: new(domain.Daily)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Webhook)
			second := follow(r.User, "Other", before(r))
			if item := second.publish(harbour); item.Verdict != domain.Deliver || item.Source != second.sub.Source {
				t.Errorf("got %+v", item)
			}
		})
	}
}

func TestAPushedAlertIsNeverADuplicate(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	follow(r.User, "Gazette", wire.SubscriptionChange{}).publish(harbour)
	for _, name := range []string{"one", "two"} {
		r.Inbox(name).Push(wire.PushedAlert{Title: harbourStory, URL: harbourLink})
	}
	r.Outlet.Messages(3)
}

func TestACopyGoesWhereTheFirstDidNot(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	phone := hosttest.AddOutlet(r.User, domain.Webhook)
	follow(r.User, "Gazette", wire.SubscriptionChange{Destinations: &[]string{r.Outlet.ID}}).publish(harbour)
	item := follow(r.User, "Other", wire.SubscriptionChange{}).publish(harbour)
	r.Outlet.Messages(1)
	phone.Messages(1)
	hosttest.ExpectSaid(t, item.Reason.Text, "Not sent to "+r.Outlet.Name)
}

// Two workers take two sources' copies at once. The first has indexed its copy and has not yet decided.
func TestCopiesThatArriveTogetherMakeOneMessage(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	gazette, other := follow(r.User, "Gazette", wire.SubscriptionChange{}), follow(r.User, "Other", wire.SubscriptionChange{})
	r.App.Drain()
	gazette.list(harbour)
	slow, _ := r.App.Queues.Take(queue.Classify)
	var job domain.Job
	r.App.Must(json.Unmarshal(slow.Body, &job))
	_, err := r.App.Store.IndexCopies(t.Context(), r.Team, gazette.sub.Source, map[string][]string{duplicate.Keys(harbour)[0]: job.Batch.Alerts}, true)
	r.App.Must(err)

	other.list(harbour)
	r.App.Drain()
	r.Outlet.Messages(0)
	r.App.Must(r.App.Pipeline.Handle(t.Context(), queue.Classify, slow.Body))
	r.App.Queues.Done(slow)
	r.App.Advance(3 * time.Second)
	r.Outlet.Messages(1)
	if item := r.Latest(); item.Verdict != domain.Duplicate {
		t.Errorf("got %+v", item)
	}
}

func TestTheGuidesFirstAlertIsDeliveredAndCountsForDuplicates(t *testing.T) {
	for name, backlog := range map[string]int{"kept with nowhere to go": 1, "backlog": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := hosttest.New(t)
			ada, site := app.User("ada"), app.Receiver()
			site.Answer(hosttest.RSSHandler("<item><title>" + harbourStory + "</title><link>" + harbourLink + "</link></item>"))
			ada.Subscribe(wire.NewSubscription{URL: site.URL, Backlog: &backlog})
			app.Drain()
			outlet := hosttest.AddOutlet(ada, domain.Slack)
			user, err := app.Store.User(t.Context(), ada.Team, ada.ID)
			app.Must(err)
			app.Must(app.Pipeline.Outbox.Forward(t.Context(), user, user.Destinations[0], ada.Latest().ID))
			app.Drain()
			hosttest.ExpectSaid(t, ada.Latest().Outcome(), "Delivered")

			if second := follow(ada, "Other", wire.SubscriptionChange{}).publish(harbour); second.Verdict != domain.Duplicate {
				t.Errorf("the second copy is %+v", second)
			}
			outlet.Messages(1)
		})
	}
}
