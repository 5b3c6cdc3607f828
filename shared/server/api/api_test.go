package api_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request as curl -d would, with a form's content type.
func send(a *hosttest.App, token, pattern, body string) reply {
	a.T.Helper()
	method, path, _ := strings.Cut(pattern, " ")
	request, err := http.NewRequestWithContext(a.T.Context(), method, a.URL+path, strings.NewReader(body))
	a.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	a.Must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	a.Must(err)
	return reply{response.StatusCode, response.Header, string(answer)}
}

// documented returns each operation of the OpenAPI document that takes a token, as a method and a path.
func documented(a *hosttest.App) (patterns []string) {
	var document struct {
		Paths map[string]map[string]struct{ Security []any }
	}
	a.Must(json.Unmarshal([]byte(send(a, "", "GET /openapi.json", "").body), &document))
	for path, operations := range document.Paths {
		for method, operation := range operations {
			if len(operation.Security) > 0 {
				patterns = append(patterns, strings.ToUpper(method)+" "+path)
			}
		}
	}
	if len(patterns) < 50 {
		a.T.Fatalf("only %d operations are documented", len(patterns))
	}
	return patterns
}

var parameter = regexp.MustCompile(`\{\w+\}`)

func TestEveryRouteRefusesTheWrongToken(t *testing.T) {
	a := hosttest.New(t)
	inbox := a.User("ada").Inbox("ci")
	for _, pattern := range documented(a) {
		concrete := parameter.ReplaceAllString(pattern, "x")
		for _, token := range []string{"", "wrong", "fm_default_wrong"} {
			if got := send(a, token, concrete, "not json"); got.status != http.StatusUnauthorized || got.header.Get("WWW-Authenticate") == "" {
				t.Errorf("%s with token %q: %d %s", pattern, token, got.status, got.body)
			}
		}
		if got := send(a, inbox.Token, concrete, "{}"); got.status != http.StatusForbidden && !strings.HasSuffix(pattern, " /v1/inboxes/{id}/alerts") {
			t.Errorf("%s with an inbox's token: %d", pattern, got.status)
		}
	}
}

func TestOddIDsAreNeverServerErrors(t *testing.T) {
	a := hosttest.New(t)
	admin := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	for _, pattern := range slices.DeleteFunc(documented(a), func(p string) bool { return !parameter.MatchString(p) }) {
		for _, id := range []string{"%00", "a%2Fb", "%ff%fe", strings.Repeat("x", 3000)} {
			for _, token := range []string{admin.Token, a.Operator.Client.Token} {
				if got := send(a, token, parameter.ReplaceAllString(pattern, id), "{}"); got.status/100 != 4 {
					t.Errorf("%s with id %.20s: %d %s", pattern, id, got.status, got.body)
				}
			}
		}
	}
}

func TestProblemsNameTheCauseAndNoSecret(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	for _, c := range []struct {
		pattern, body string
		status        int
		detail        string
	}{
		{"POST /v1/destinations", `{"kind": "pager", "url": "https://example.com/SECRET"}`, 422, "kind: expected value to be one of"},
		{"POST /v1/destinations", `{"url": "https://example.com/SECRET"`, 422, "send a JSON object"},
		{"POST /v1/destinations", `{"uri": "https://example.com/SECRET"}`, 422, "uri: unexpected property"},
		{"POST /v1/destinations", ``, 422, "send a JSON object"},
		{"POST /v1/inboxes", `{"name": "` + strings.Repeat("x", 2<<20) + `"}`, 413, "too large"},
		{"POST /v1/rules", `{"when": "titel == 1", "action": "hold"}`, 422, "titel"},
		{"PUT /v1/alerts/x/rating", `{"rating": 2}`, 422, "rating: expected value to be one of"},
		{"PUT /v1/alerts/x/rating", `{"rating": 1, "feedback": {"likes": 9}}`, 422, "likes must be from 1 to 5"},
		{"PUT /v1/alerts/x/rating", `{"rating": 1}`, 404, "no such alert"},
		{"GET /v1/alerts?limit=201", ``, 422, "limit"},
		{"GET /v1/alerts?cursor=%ff", ``, 422, "UTF-8"},
		{"GET /v1/subscriptions?cursor=%ff", ``, 422, "UTF-8"},
		{"POST /v1/teams", `{"name": "x"}`, 403, "operator"},
		{"POST /v1/users", `{"name": "x"}`, 403, "admin"},
		{"GET /v1/feeds", ``, 404, "/openapi.json"},
	} {
		got := send(a, ada.Token, c.pattern, c.body)
		var problem wire.Problem
		a.Must(json.Unmarshal([]byte(got.body), &problem))
		if got.status != c.status || problem.Status != c.status || !strings.Contains(problem.Detail, c.detail) || problem.Code == "" ||
			got.header.Get("Content-Type") != "application/problem+json" || strings.Contains(got.body, "SECRET") {
			t.Errorf("%s %.60s: got %d %s, want %d with %q", c.pattern, c.body, got.status, got.body, c.status, c.detail)
		}
	}
}

func TestABodyMayStartWithAByteOrderMark(t *testing.T) {
	a := hosttest.New(t)
	if got := send(a, a.User("ada").Token, "POST /v1/inboxes", "\ufeff{\"name\": \"ci\"}\r\n"); got.status != http.StatusCreated {
		t.Errorf("got %d %s", got.status, got.body)
	}
}

func TestWhatBelongsToSomeoneElseIsNotFound(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("ci")
	destination, _ := ada.Destination(domain.Webhook)
	inbox.Push(wire.PushedAlert{Title: "Disk full"})
	own := []string{
		"GET /v1/alerts/" + ada.Latest().ID,
		"DELETE /v1/alerts/" + ada.Latest().ID + "/rating",
		"GET /v1/destinations/" + destination.ID + "/deliveries",
		"DELETE /v1/destinations/" + destination.ID,
		"DELETE /v1/rules/" + ada.Rule("true", domain.Hold).ID,
		"DELETE /v1/subscriptions/" + hosttest.List[wire.Subscription](ada.Caller, "/v1/subscriptions")[0].ID,
		"DELETE /v1/tokens/" + hosttest.List[wire.Token](ada.Caller, "/v1/tokens")[0].ID,
	}
	teammate := a.NewUser(wire.NewUser{Name: "bob", Admin: true})
	teammate.Subscribe(wire.NewSubscription{Source: inbox.ID})
	other := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Other"})
	stranger := a.NewUser(wire.NewUser{Name: "ada", Team: other.ID, Admin: true})
	shared := []string{"DELETE /v1/inboxes/" + inbox.ID, "DELETE /v1/users/" + ada.ID, "GET /v1/users?team=default", "GET /v1/teams/default"}

	for token, patterns := range map[string][]string{teammate.Token: own, stranger.Token: slices.Concat(own, shared)} {
		for _, pattern := range patterns {
			if got := send(a, token, pattern, ""); got.status != http.StatusNotFound {
				t.Errorf("%s: got %d, want 404", pattern, got.status)
			}
		}
	}
	for _, pattern := range own {
		if got := send(a, ada.Token, pattern, ""); got.status/100 != 2 {
			t.Errorf("%s for its owner: %d %s", pattern, got.status, got.body)
		}
	}
}

func TestListsPageThroughEverythingOnce(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	var alerts []wire.PushedAlert
	var inbox hosttest.Inbox
	for i := range 12 {
		ada.Rule(fmt.Sprintf("hour == %d", i), domain.Deliver)
		alerts = append(alerts, wire.PushedAlert{Title: fmt.Sprint("Alert ", i)})
		ada.Do(http.MethodPost, "/v1/examples", fmt.Append(nil, "Example ", i))
		inbox = ada.Inbox(fmt.Sprint("Inbox ", i))
	}
	inbox.Push(alerts...)
	for _, path := range []string{"/v1/rules", "/v1/alerts", "/v1/subscriptions", "/v1/examples", "/v1/examples/export"} {
		var paged []struct{ ID string }
		for cursor := "-"; cursor != ""; {
			page := hosttest.Call[wire.Page[struct{ ID string }]](ada.Caller, http.MethodGet, path+"?limit=5&cursor="+strings.Trim(cursor, "-"), nil)
			paged, cursor = append(paged, page.Items...), page.Next
		}
		if whole := hosttest.List[struct{ ID string }](ada.Caller, path); len(whole) != 12 || !slices.Equal(paged, whole) {
			t.Errorf("%s: pages of five gave %v, and one page %v", path, paged, whole)
		}
	}
	if got := send(a, ada.Token, "GET /v1/destinations", "").body; strings.TrimSpace(got) != `{"items":[]}` {
		t.Errorf("an empty list is %s", got)
	}
}

func TestAnInboxTakesItsTokenInThreeWays(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("ci")
	path := "/v1/inboxes/" + inbox.ID + "/alerts"
	send(a, inbox.Token, "POST "+path, `{"title": "bearer"}`)
	send(a, "", "POST "+path+"?token="+inbox.Token, `{"title": "query"}`)
	a.URL = strings.Replace(a.URL, "//", "//anyone:"+inbox.Token+"@", 1)
	send(a, "", "POST "+path, `{"title": "basic"}`)
	a.Drain()
	if history := ada.History(); len(history) != 3 {
		t.Errorf("got %d alerts, want 3", len(history))
	}
	if err := ada.Try(http.MethodPost, path, wire.PushedAlert{Title: "user"}); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("a user's token: %v", err)
	}
}
