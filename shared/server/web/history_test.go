package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestHistorySaysWhatReallyBecameOfAnAlert(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	c, inbox := signIn(u), u.Inbox("News")
	// outcome pushes an alert, and checks what the history and the alert's page say of it.
	outcome := func(title, want string) page {
		t.Helper()
		inbox.Push(wire.PushedAlert{Title: title})
		return c.get("/?q=" + title).shows(want).follow("Say more").shows("What became of it " + want)
	}
	outcome("First", "Not sent").lacks("Delivered")

	destination, hook := u.Destination(domain.Webhook)
	outcome("Second", "Delivered")

	hook.Reply(http.StatusInternalServerError, "")
	failing := outcome("Third", "Failing").lacks("Delivered")
	equal(t, "the state's link", failing.follow(destination.Name).url.Path, "/destinations/"+destination.ID)

	u.Destination(domain.Slack)
	outcome("Fourth", "Partly delivered")

	sub := hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")[0]
	u.Do(http.MethodPatch, "/v1/subscriptions/"+sub.ID, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	outcome("Fifth", "Waiting").shows("weekly digest").lacks("Delivered")
}

func TestHistoryShowsThePriorityThatARuleGave(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Do(http.MethodPost, "/v1/rules", wire.RuleChange{
		When: new(`title == "Outage"`), Action: new(domain.Deliver), Priority: new(domain.Critical),
	})
	u.Inbox("News").Push(wire.PushedAlert{Title: "Outage"}, wire.PushedAlert{Title: "Memo"})
	c := signIn(u)
	c.get("/?q=Outage").shows("Critical")
	c.get("/?q=Memo").lacks("Critical")
}

func TestHistoryShowsThatAFeedIsFailing(t *testing.T) {
	a := hosttest.New(t)
	u, town := a.User("ada"), newFeed(a, "Town News", "A story")
	u.Subscribe(wire.NewSubscription{URL: town.URL})
	c := signIn(u)
	c.get("/").lacks("cannot be read")
	town.Reply(http.StatusInternalServerError, "")
	a.Advance(20 * time.Minute)
	c.get("/").shows("Town News cannot be read").follow("See why").shows("500")
}

func TestAPastedLinkIsFoundFromAnyTab(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	u.Inbox("News").Push(wire.PushedAlert{Title: "Harbour reopens", URL: "https://example.org/story?page=5"})
	held := signIn(u).get("/").follow("Held")
	held.press("Search", "q", "example.org/story?page=5&share=1#top").shows("Harbour reopens").lacks("No alert")
	held.press("Search", "q", "example.org/story?page=6").shows("No alert in your history", "same host and path", "Harbour")
	held.press("Search", "q", "example.org/other").shows("No alert in your history").lacks("Harbour")
	held.press("Search", "q", "“harbour”,").shows("No alert matches").follow("without the filters").shows("Harbour")
}

func TestHistoryByRatingTimeAndScore(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	inbox := u.Inbox("News")
	inbox.Push(wire.PushedAlert{Title: "Old and liked"})
	u.Rate(u.Latest().ID, domain.Up)
	a.SetClock(a.Now().Add(48 * time.Hour))
	inbox.Push(wire.PushedAlert{Title: "Recent"})
	history := signIn(u).get("/")
	history.press("Search", "rating", "up").shows("Old and liked").lacks("Recent").follow("Kept").lacks("Recent")
	history.press("Search", "since", "1").shows("Recent").lacks("Old and liked")
	history.press("Search", "sort", "score").shows("Recent", "Old and liked", "By the score")
}

func TestAnAlertsPageLeadsBackToTheSearch(t *testing.T) {
	u, _, _ := delivered(hosttest.New(t), harbour)
	alert := signIn(u).get("/?q=harbour&verdict=deliver").follow("Say more")
	withdrawn := alert.press("Save feedback", "thumb", "up").press("Withdraw").shows("is withdrawn").lacks("Withdraw my")
	list := withdrawn.follow("Back to the list").url
	equal(t, "the search", list.RawQuery, "q=harbour&verdict=deliver")
	equal(t, "the row", strings.HasPrefix(list.Fragment, "alert-"), true)
}
