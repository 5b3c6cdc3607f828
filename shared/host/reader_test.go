package host_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/api"
	"feedme/shared/service"
)

// reader is a user who follows one inbox, unfiltered, and has one destination.
type reader struct {
	hosttest.User
	t      *testing.T
	inbox  hosttest.Inbox
	outlet outlet
	pushed []string
}

// outlet is a destination with the receiver behind it.
type outlet struct {
	service.Destination
	*hosttest.Receiver
	user hosttest.User
}

func newReader(t *testing.T, kind domain.DestinationKind) *reader {
	t.Parallel()
	r := &reader{User: hosttest.New(t).User("ada"), t: t}
	r.inbox, r.outlet = unfilteredInbox(r.User, "news"), addOutlet(r.User, kind)
	return r
}

func unfilteredInbox(user hosttest.User, name string) hosttest.Inbox {
	inbox := user.Inbox(name)
	changeFollowing(user, inbox, service.SubscriptionChange{Mode: new(domain.Unfiltered)})
	return inbox
}

func changeFollowing(user hosttest.User, inbox hosttest.Inbox, change service.SubscriptionChange) {
	user.Subscribe(service.NewSubscription{Source: inbox.ID, SubscriptionChange: change})
}

func addOutlet(user hosttest.User, kind domain.DestinationKind) outlet {
	destination, receiver := user.Destination(kind)
	return outlet{destination, receiver, user}
}

// push sends n numbered alerts at once, and returns their titles.
func (r *reader) push(n int) (titles []string) {
	alerts := make([]api.PushedAlert, n)
	for i := range alerts {
		alerts[i].Title = fmt.Sprintf("Item %04d", len(r.pushed)+i+1)
		titles = append(titles, alerts[i].Title)
	}
	r.pushed = append(r.pushed, titles...)
	r.inbox.Push(alerts...)
	return titles
}

// pushOperational sends an alert as Alertmanager does.
func (r *reader) pushOperational(name string) {
	r.App.SetClock(r.App.Now().Add(time.Millisecond))
	r.inbox.Do(http.MethodPost, "/v1/inboxes/"+r.inbox.ID+"/alerts", json.RawMessage(fmt.Sprintf(
		`{"version": "4", "receiver": "feedme", "alerts": [{"status": "firing", "startsAt": %q, "labels": {"alertname": %q}}]}`,
		r.App.Now().Format(time.RFC3339), name)))
	r.App.Drain()
}

func (r *reader) set(change service.SettingsChange) {
	r.Do(http.MethodPatch, "/v1/me", change)
	r.App.Drain()
}

// doze lets time pass quickly, by living through only one minute in each step.
func (r *reader) doze(d, step time.Duration) {
	end := r.App.Now().Add(d)
	for r.App.Advance(time.Minute); end.Sub(r.App.Now()) > step; r.App.Advance(time.Minute) {
		r.App.SetClock(r.App.Now().Add(step - time.Minute))
	}
	r.App.Advance(end.Sub(r.App.Now()))
}

// until dozes up to a time in RFC 3339.
func (r *reader) until(moment string) {
	end, err := time.Parse(time.RFC3339, moment)
	r.App.Must(err)
	r.doze(end.Sub(r.App.Now()), time.Hour)
}

func (o outlet) path(rest string) string { return "/v1/destinations/" + o.ID + rest }

func (o outlet) change(change service.DestinationChange) {
	o.user.Do(http.MethodPatch, o.path(""), change)
	o.user.App.Drain()
}

func (o outlet) state() string {
	return hosttest.Call[service.Destination](o.user.Caller, http.MethodGet, o.path(""), nil).State
}

// deliveries returns the outbox, latest first.
func (o outlet) deliveries() []service.Delivery {
	return hosttest.List[service.Delivery](o.user.Caller, o.path("/deliveries"))
}

// messages fails the test unless n were accepted, and returns them.
func (o outlet) messages(n int) []hosttest.Request {
	o.user.App.T.Helper()
	accepted := o.Accepted()
	if len(accepted) != n {
		o.user.App.T.Fatalf("at %v, %s has %d messages, want %d", o.user.App.Now(), o.Name, len(accepted), n)
	}
	return accepted
}

var (
	numberedTitle = regexp.MustCompile(`Item \d{4}`)
	listPageLink  = regexp.MustCompile(`http://[\d.:]+/g/[\w.-]+`)
	nextPageLink  = regexp.MustCompile(`cursor=(\w+)`)
	thumbUpLink   = regexp.MustCompile(`/r/[\w.]+/up`)
)

// namedIn returns the numbered titles in a message or a page, once each, in order.
func namedIn(text string) []string { return slices.Compact(numberedTitle.FindAllString(text, -1)) }

// listPage returns all the pages that a roll-up or digest links to, or "" for a single alert.
func listPage(t testing.TB, message hosttest.Request) (pages string) {
	t.Helper()
	first := listPageLink.FindString(message.Body)
	for address := first; address != ""; {
		status, page := openLink(t, http.MethodGet, address)
		if status != http.StatusOK {
			t.Fatalf("the page of a list answered %d", status)
		}
		pages, address = pages+page, ""
		if next := nextPageLink.FindString(page); next != "" {
			address = first + "?" + next
		}
	}
	return pages
}

// openLink follows a signed link, with no credentials.
func openLink(t testing.TB, method, address string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	raw, _ := io.ReadAll(response.Body) // a short body fails the caller's checks
	return response.StatusCode, string(raw)
}

// expectOnce checks that just these titles reached the outlet, once each, in a message or on its page.
func (o outlet) expectOnce(want []string) {
	t := o.user.App.T
	t.Helper()
	var got []string
	for _, message := range o.Accepted() {
		named := namedIn(message.Body + listPage(t, message))
		slices.Sort(named)
		got = append(got, slices.Compact(named)...)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("%s got %d alerts, want %d once each: %.300s", o.Name, len(got), len(want), strings.Join(got, ", "))
	}
}

func expectSaid(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.1500s", part, text)
		}
	}
}
