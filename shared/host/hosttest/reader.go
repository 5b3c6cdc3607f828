package hosttest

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
	"feedme/shared/wire"
)

// Reader is a user who follows one inbox, unfiltered, and has one destination.
type Reader struct {
	User
	News   Inbox
	Outlet Outlet
	Pushed []string
}

// Outlet is a destination with the receiver behind it.
type Outlet struct {
	wire.Destination
	*Receiver
	Owner User
}

// NewReader starts a deployment with one such user, in a test that runs in parallel.
func NewReader(t *testing.T, kind domain.DestinationKind) *Reader {
	t.Parallel()
	r := &Reader{User: New(t).User("ada")}
	r.News, r.Outlet = UnfilteredInbox(r.User, "news"), AddOutlet(r.User, kind)
	return r
}

// UnfilteredInbox makes an inbox whose alerts are all delivered to the user.
func UnfilteredInbox(user User, name string) Inbox {
	inbox := user.Inbox(name)
	ChangeFollowing(user, inbox, wire.SubscriptionChange{Mode: new(domain.Unfiltered)})
	return inbox
}

// ChangeFollowing changes the user's subscription to an inbox.
func ChangeFollowing(user User, inbox Inbox, change wire.SubscriptionChange) {
	user.Subscribe(wire.NewSubscription{Source: inbox.ID, SubscriptionChange: change})
}

// AddOutlet gives the user another destination.
func AddOutlet(user User, kind domain.DestinationKind) Outlet {
	destination, receiver := user.Destination(kind)
	return Outlet{destination, receiver, user}
}

// Push sends n numbered alerts at once, and returns their titles.
func (r *Reader) Push(n int) (titles []string) {
	alerts := make([]wire.PushedAlert, n)
	for i := range alerts {
		alerts[i].Title = fmt.Sprintf("Item %04d", len(r.Pushed)+i+1)
		titles = append(titles, alerts[i].Title)
	}
	r.Pushed = append(r.Pushed, titles...)
	r.News.Push(alerts...)
	return titles
}

// PushOperational sends a firing alert as Alertmanager does.
func (r *Reader) PushOperational(name string) { r.PushAlarm(name, "firing") }

// PushAlarm sends an alarm's state, firing or resolved, as Alertmanager does.
func (r *Reader) PushAlarm(name, state string) {
	r.App.SetClock(r.App.Now().Add(time.Millisecond))
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", json.RawMessage(fmt.Sprintf(
		`{"version": "4", "receiver": "feedme", "alerts": [{"status": %q, "startsAt": %q, "labels": {"alertname": %q}}]}`,
		state, r.App.Now().Format(time.RFC3339Nano), name)))
	r.App.Drain()
}

// Set changes the user's settings.
func (r *Reader) Set(change wire.SettingsChange) {
	r.Do(http.MethodPatch, "/v1/me", change)
	r.App.Drain()
}

// Doze lets time pass quickly, by living through only one minute in each step.
func (r *Reader) Doze(d, step time.Duration) {
	end := r.App.Now().Add(d)
	for r.App.Advance(time.Minute); end.Sub(r.App.Now()) > step; r.App.Advance(time.Minute) {
		r.App.SetClock(r.App.Now().Add(step - time.Minute))
	}
	r.App.Advance(end.Sub(r.App.Now()))
}

// Until dozes up to a time in RFC 3339.
func (r *Reader) Until(moment string) {
	end, err := time.Parse(time.RFC3339, moment)
	r.App.Must(err)
	r.Doze(end.Sub(r.App.Now()), time.Hour)
}

// Path returns the API's path of the destination, followed by rest.
func (o Outlet) Path(rest string) string { return "/v1/destinations/" + o.ID + rest }

// Change changes the destination.
func (o Outlet) Change(change wire.DestinationChange) {
	o.Owner.Do(http.MethodPatch, o.Path(""), change)
	o.Owner.App.Drain()
}

// State returns the destination's present state.
func (o Outlet) State() string {
	return Call[wire.Destination](o.Owner.Caller, http.MethodGet, o.Path(""), nil).State
}

// Deliveries returns the outbox, latest first.
func (o Outlet) Deliveries() []wire.Delivery {
	return List[wire.Delivery](o.Owner.Caller, o.Path("/deliveries"))
}

// Messages fails the test unless n were accepted, and returns them.
func (o Outlet) Messages(n int) []Request {
	o.Owner.App.T.Helper()
	accepted := o.Accepted()
	if len(accepted) != n {
		o.Owner.App.T.Fatalf("at %v, %s has %d messages, want %d", o.Owner.App.Now(), o.Name, len(accepted), n)
	}
	return accepted
}

// Patterns for what messages and pages contain.
var (
	numberedTitle = regexp.MustCompile(`Item \d{4}`)
	ListPageLink  = regexp.MustCompile(`http://[\d.:]+/g/[\w.-]+`)
	nextPageLink  = regexp.MustCompile(`cursor=(\w+)`)
	ThumbUpLink   = regexp.MustCompile(`/r/[\w.]+/up`)
)

// NamedIn returns the numbered titles in a message or a page, once each, in order.
func NamedIn(text string) []string { return slices.Compact(numberedTitle.FindAllString(text, -1)) }

// ListPage returns all the pages that a roll-up or digest links to, or "" for a single alert.
func ListPage(t testing.TB, message Request) (pages string) {
	t.Helper()
	first := ListPageLink.FindString(message.Body)
	for address := first; address != ""; {
		status, page := OpenLink(t, http.MethodGet, address)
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

// OpenLink follows a signed link, with no credentials.
func OpenLink(t testing.TB, method, address string) (status int, body string) {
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

// ExpectOnce checks that just these titles reached the outlet, once each, in a message or on its page.
func (o Outlet) ExpectOnce(want []string) {
	t := o.Owner.App.T
	t.Helper()
	var got []string
	for _, message := range o.Accepted() {
		named := NamedIn(message.Body + ListPage(t, message))
		slices.Sort(named)
		got = append(got, slices.Compact(named)...)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("%s got %d alerts, want %d once each: %.300s", o.Name, len(got), len(want), strings.Join(got, ", "))
	}
}

// ExpectSaid checks that a text contains each part.
func ExpectSaid(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.1500s", part, text)
		}
	}
}

// PauseNotices returns the accepted messages that tell of a paused destination.
func PauseNotices(o Outlet) (notices []Request) {
	for _, message := range o.Accepted() {
		if strings.Contains(message.Body, "are paused") {
			notices = append(notices, message)
		}
	}
	return notices
}
