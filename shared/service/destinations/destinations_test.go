package destinations_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

type fields = map[string]any

func addDestination(user hosttest.User, request fields) wire.Destination {
	return hosttest.Call[wire.Destination](user.Caller, "POST", "/v1/destinations", request)
}

func TestADestinationWorksOnlyOnceSomethingGotThrough(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	expectState := func(want string) wire.Destination {
		t.Helper()
		got := hosttest.Call[wire.Destination](r.Caller, "GET", r.Outlet.Path(""), nil)
		if got.State != want {
			t.Fatalf("it is %s, want %s", got.State, want)
		}
		return got
	}
	expectState(wire.StateUntested)
	r.Push(1)
	r.App.Advance(time.Minute)
	expectState(wire.StateOK)

	elsewhere := r.App.Receiver()
	elsewhere.Reply(http.StatusForbidden, "no")
	r.Outlet.Change(wire.DestinationChange{URL: &elsewhere.URL})
	expectState(wire.StateUntested)
	r.Push(1)
	r.App.Advance(time.Minute)
	failing := expectState(wire.StateFailing)
	hosttest.ExpectSaid(t, failing.Error+failing.Advice, "does not accept the credentials (403: no)", "Give new ones")
}

func TestARefusalToDeleteNamesWhatIsInTheWay(t *testing.T) {
	user := hosttest.New(t).User("ada")
	pager := addDestination(user, fields{"kind": "desktop", "name": "pager"})
	hosttest.ChangeFollowing(user, user.Inbox("builds"), wire.SubscriptionChange{Destinations: &[]string{"pager"}})
	user.Do("POST", "/v1/rules", fields{
		"name": "Outages", "when": `has(title, "down")`, "action": "deliver", "destinations": []string{"pager"},
	})
	err := user.Try("DELETE", "/v1/destinations/"+pager.ID, nil)
	hosttest.ExpectSaid(t, fmt.Sprint(err), "the rule “Outages” and the subscription “builds”")
}

func TestSettingsThatWouldDoNothingAreRefused(t *testing.T) {
	user := hosttest.New(t).User("ada")
	for want, request := range map[string]fields{
		"a daily cap needs calm": {"url": "http://127.0.0.1/hook", "daily_cap": 10},
		"interrupts nobody":      {"kind": "feed", "daily_cap": 10},
		"turn calm off":          {"kind": "slack", "url": "http://127.0.0.1/hook", "calm": false},
		"no scheme":              {"url": "ntfy.sh/news"},
		"googlechat":             {"kind": "pager", "url": "http://127.0.0.1/hook"},
	} {
		hosttest.ExpectSaid(t, fmt.Sprint(user.Try("POST", "/v1/destinations", request)), want)
	}
}

func TestACustomDestinationKeepsItsHeadersSecret(t *testing.T) {
	app := hosttest.New(t)
	user := app.User("ada")
	receiver := app.Receiver()
	inbox := hosttest.UnfilteredInbox(user, "builds")
	hosttest.ChangeFollowing(user, inbox, wire.SubscriptionChange{Topics: &[]string{"work"}})
	added := addDestination(user, fields{
		"url": receiver.URL, "body": `[title, topics, hour]`, "headers": fields{"x-key": "s3cr3t-value"},
	})
	inbox.Push(wire.PushedAlert{Title: "Build failed"})
	app.Advance(time.Minute)
	got := receiver.Accepted()[0]
	if got.Body != `["Build failed",["work"],12]` || got.Header.Get("X-Key") != "s3cr3t-value" {
		t.Errorf("got %s with %v", got.Body, got.Header)
	}

	shown, _ := json.Marshal(added)
	if strings.Contains(string(shown), "s3cr3t") || !strings.Contains(string(shown), "X-Key") {
		t.Errorf("it is shown as %s", shown)
	}
	err := user.Try("PATCH", "/v1/destinations/"+added.ID, fields{"url": app.Receiver().URL})
	hosttest.ExpectSaid(t, fmt.Sprint(err), "give the headers again")
}

func TestAFeedKeepsItsEntriesAndThumbsUnderANewAddress(t *testing.T) {
	app := hosttest.New(t)
	user := app.User("ada")
	added := addDestination(user, fields{"kind": "feed"})
	hosttest.UnfilteredInbox(user, "papers").Push(wire.PushedAlert{Title: "A paper"})
	app.Advance(time.Minute)
	_, before := hosttest.OpenLink(t, "GET", added.FeedURL)

	replaced := hosttest.Call[wire.Destination](user.Caller, "POST", "/v1/destinations/"+added.ID+"/secret", nil)
	if status, _ := hosttest.OpenLink(t, "GET", added.FeedURL); status != http.StatusNotFound {
		t.Errorf("the old address answers %d", status)
	}
	_, after := hosttest.OpenLink(t, "GET", replaced.FeedURL)
	ids := regexp.MustCompile(`<id>.*</id>`)
	hosttest.ExpectSaid(t, after, append(ids.FindAllString(before, -1), "A paper")...)

	up := regexp.MustCompile(`http://[^"]+/up`).FindString(html.UnescapeString(after))
	hosttest.OpenLink(t, "POST", up)
	app.Drain()
	if rating := user.Latest().Rating; rating != domain.Up {
		t.Errorf("the rating is %d", rating)
	}
}

func TestAFeedAnswersConditionalRequests(t *testing.T) {
	app := hosttest.New(t)
	user := app.User("ada")
	address := addDestination(user, fields{"kind": "feed"}).FeedURL
	inbox := hosttest.UnfilteredInbox(user, "papers")
	tag := ""
	expectStatus := func(want int) {
		t.Helper()
		app.Advance(time.Minute)
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		request.Header.Set("If-None-Match", tag)
		response, err := http.DefaultClient.Do(request)
		app.Must(err)
		defer response.Body.Close()
		if response.StatusCode != want {
			t.Fatalf("got %d, want %d", response.StatusCode, want)
		}
		tag = response.Header.Get("ETag")
	}
	expectStatus(http.StatusOK)
	expectStatus(http.StatusNotModified)
	inbox.Push(wire.PushedAlert{Title: "A paper"})
	expectStatus(http.StatusOK)
	expectStatus(http.StatusNotModified)
}
