package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestATeammateReadsAnOpenChannelAndVotesButChangesNothing(t *testing.T) {
	a := hosttest.New(t)
	ada, ops, _ := channelWithAlert(a)
	bob := a.User("Bob")
	browser, root := signIn(bob), "/as/"+ops.ID+"/"
	browser.get(root).is(http.StatusNotFound)
	if err := bob.Try(http.MethodPatch, "/v1/users/ops", wire.UserChange{Open: new(true)}); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("a teammate who opens the channel gets %v", err)
	}

	signIn(ada).get("/team/"+ops.ID).press("Save", "open", "on")
	browser.get("/team").follow("Read the history of ops").shows("A new release").press("Less like this").shows("0 for, 1 against")
	ops.Rate(ops.Latest().ID, domain.Down)
	expectVotes(ops, domain.Down, domain.VoteCount{Down: 2, Own: domain.Down})
	crawl(browser) // which fails on any link that leads to a refusal

	for _, page := range []string{"sources", "destinations", "rules", "filter", "teach", "settings", "settings/export", "team/" + ops.ID} {
		browser.get(root + page).is(http.StatusForbidden)
	}
	browser.post(root+"filter/budget", map[string][]string{"budget": {"50"}}).is(http.StatusForbidden)
	for _, route := range []string{
		"GET /v1/sources", "GET /v1/destinations", "GET /v1/rules", "GET /v1/config", "GET /v1/ratings", "GET /v1/teach",
		"GET /v1/model", "PATCH /v1/me", "POST /v1/rules", "POST /v1/destinations", "PATCH /v1/users/ops", "DELETE /v1/users/ops",
	} {
		method, path, _ := strings.Cut(route, " ")
		if err := bob.As(ops).Try(method, path, nil); !errors.Is(err, domain.ErrForbidden) {
			t.Errorf("%s gives %v", route, err)
		}
	}

	other := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "other"})
	outsider := a.NewUser(wire.NewUser{Name: "Eve", Team: other.ID}).As(ops)
	if err := outsider.Try(http.MethodGet, "/v1/alerts", nil); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("someone from another team gets %v", err)
	}
	if err := ada.Try(http.MethodPatch, "/v1/users/Ada", wire.UserChange{Open: new(true)}); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("a person who opens their own history gets %v", err)
	}
	signIn(ada).get("/team/"+ops.ID).press("Save", "open", "")
	browser.get(root).is(http.StatusNotFound)
}

func TestAnOpenChannelsPrivateFeedsStayHidden(t *testing.T) {
	a := hosttest.New(t)
	ada, ops, _ := channelWithAlert(a)
	ada.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{Open: new(true)})
	ops.Rule(`source == "Zanzibar" && title == "nothing" || title == "Passed"`, domain.Hold)
	follow := func(title, entry string, private bool) (*hosttest.Receiver, wire.Subscription) {
		feed := a.Receiver()
		feed.Reply(http.StatusOK, fmt.Sprintf(`<rss version="2.0"><channel><title>%s</title>
			<item><title>%s</title><link>https://example.org/merger</link></item></channel></rss>`, title, entry))
		request := wire.NewSubscription{URL: feed.URL, Private: private}
		request.Topics = &[]string{title}
		sub := ops.Subscribe(request)
		a.Drain()
		return feed, sub
	}
	feed, private := follow("Zanzibar", "Zanzibar is to merge with its oldest rival", true)
	hidden := ops.Latest()
	follow("Town News", "Two old rivals are to merge", false)
	ops.Inbox("builds").Push(wire.PushedAlert{Title: "Passed"})
	feed.Reply(http.StatusGone, "")
	_ = ops.Try(http.MethodPost, "/v1/subscriptions/"+private.ID+"/refresh", nil) // so that it fails, and says so
	a.Drain()
	ops.Rate(hidden.ID, domain.Up)

	bob := a.User("Bob")
	browser := signIn(bob)
	for _, query := range []string{
		"", "q=merge", "q=https://example.org/merger", "rating=up", "sort=score", "source=" + private.Source,
	} {
		items := hosttest.List[domain.Item](bob.As(ops).Caller, "/v1/alerts?"+query)
		if shown := fmt.Sprint(items); strings.Contains(shown, "Zanzibar") || query == "" && len(items) != 3 {
			t.Errorf("with %q the API shows %s", query, shown)
		}
		if body := browser.get("/as/" + ops.ID + "/?" + query).body; strings.Contains(strings.ToLower(body), "zanzibar") {
			t.Errorf("with %q the page names the private feed", query)
		}
	}
	var shown []string
	for _, sub := range hosttest.List[wire.Subscription](bob.As(ops).Caller, "/v1/subscriptions") {
		shown = append(shown, sub.Title+sub.URL)
	}
	slices.Sort(shown)
	equal(t, "the sources that a guest sees", strings.Join(shown, ", "), "Town News, builds, news")
	for _, route := range []string{"GET ", "DELETE /rating", "POST /open"} {
		method, suffix, _ := strings.Cut(route, " ")
		if err := bob.As(ops).Try(method, "/v1/alerts/"+hidden.ID+suffix, nil); !errors.Is(err, domain.ErrNotFound) {
			t.Errorf("%s of a private alert gives %v", route, err)
		}
	}
}
