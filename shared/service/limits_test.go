package service_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/wire"
)

func expectLimitNamed(t *testing.T, err error, limit int) {
	t.Helper()
	if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), fmt.Sprint("at most ", limit)) {
		t.Errorf("got %v, want a refusal that names the limit of %d", err, limit)
	}
}

// wordyAlert has as many features as an alert may.
func wordyAlert(title string) wire.PushedAlert {
	alert := wire.PushedAlert{Title: title, Author: "Kim", URL: "https://news.example/" + title}
	for i := range 200 {
		alert.Summary += fmt.Sprintf("term%c%c ", 'a'+i/26, 'a'+i%26)
	}
	return alert
}

// The embedded table refuses what DynamoDB would, and any step that fails ends the test.
func TestTheLargestTeamWorks(t *testing.T) {
	a := hosttest.New(t)
	users := make([]hosttest.User, domain.MaxUsers)
	for i := range users {
		users[i] = a.User(fmt.Sprintf("%s%03d", strings.Repeat("𝒜", 97), i))
	}
	expectLimitNamed(t, a.Operator.Try(http.MethodPost, "/v1/users", wire.NewUser{Name: "One more"}), domain.MaxUsers)
	last := users[len(users)-1]
	_, hook := last.Destination(domain.Webhook)
	inbox := users[0].Inbox("news", users[1:]...)
	inbox.Push(wordyAlert("first"), wire.PushedAlert{Title: "second"})
	history := last.History()
	for i, user := range users {
		thumb := domain.Thumb(1 - i%2*2) // two camps
		user.Rate(history[0].ID, thumb)
		user.Rate(history[1].ID, -thumb)
	}
	last.Rate(history[1].ID, domain.Down) // a flip, with every teammate as a peer
	a.Drain()
	if counts := last.Counts("author:kim"); counts.Team.Up != 99 || counts.Team.Down != 101 {
		t.Errorf("the counts are %+v", counts)
	}
	if model, err := a.Store.TeamModel(t.Context(), domain.DefaultTeam); err != nil || model.Ratings < 256 {
		t.Errorf("the team's model has %d ratings: %v", model.Ratings, err)
	}

	inbox.Push(wordyAlert("third"))
	for _, user := range users {
		if item := user.Latest(); item.Title != "third" || item.Score == nil {
			t.Fatalf("the latest decision is %+v", item)
		}
	}
	if len(hook.Delivered()) < 2 {
		t.Errorf("%d alerts were delivered", len(hook.Delivered()))
	}
	a.Operator.Do(http.MethodDelete, "/v1/users/"+last.ID, nil)
	a.User("One more")
	a.Drain()
	if report, err := backup.Check(t.Context(), a.Service.Operator); err != nil || report.Ratings != 398 || len(report.Differences) > 0 {
		t.Errorf("check: %+v, %v", report, err)
	}
}

func TestAUserWithTheMostRulesAndDestinationsWorks(t *testing.T) {
	a := hosttest.New(t)
	ada, hook := a.User("Ada"), a.Receiver()
	destination := func(i int) wire.NewDestination {
		url := fmt.Sprintf("%s/%d/%s", hook.URL, i, strings.Repeat("x", domain.MaxURLBytes))[:domain.MaxURLBytes]
		return wire.NewDestination{DestinationChange: wire.DestinationChange{URL: &url}}
	}
	var route []string
	for i := range domain.MaxDestinations {
		route = append(route, hosttest.Call[wire.Destination](ada.Caller, http.MethodPost, "/v1/destinations", destination(i)).ID)
	}
	expectLimitNamed(t, ada.Try(http.MethodPost, "/v1/destinations", destination(99)), domain.MaxDestinations)
	rule := func(i int) wire.RuleChange {
		when := fmt.Sprintf(`title == "Alert %d" || summary == "%s`, i, strings.Repeat("x", domain.MaxRuleBytes))[:domain.MaxRuleBytes-1] + `"`
		return wire.RuleChange{When: &when, Action: new(domain.Deliver), Destinations: &route}
	}
	for i := range domain.MaxRules {
		ada.Do(http.MethodPost, "/v1/rules", rule(i+1))
	}
	expectLimitNamed(t, ada.Try(http.MethodPost, "/v1/rules", rule(0)), domain.MaxRules)

	ada.Inbox("news").Push(wordyAlert(fmt.Sprint("Alert ", domain.MaxRules)))
	if item := ada.Latest(); item.Reason.By != domain.ByRule || len(hook.Delivered()) != domain.MaxDestinations {
		t.Errorf("decided by %s, and delivered %d times", item.Reason.By, len(hook.Delivered()))
	}
	ada.Rate(ada.Latest().ID, domain.Up)
	ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{TimeZone: new("Asia/Tokyo")}) // wakes every outbox
	ada.Do(http.MethodDelete, "/v1/users/Ada", nil)
	a.Advance(11 * time.Minute)
}

func TestAUserWithTheMostSubscriptionsWorks(t *testing.T) {
	a := hosttest.New(t)
	ada, site := a.User("Ada"), a.Receiver()
	site.Reply(http.StatusOK, `<rss version="2.0"><channel><title>Quiet</title></channel></rss>`)
	var file strings.Builder
	for i := range domain.MaxSubscriptions + 1 {
		fmt.Fprintf(&file, `<outline xmlUrl="%s/%d"/>`, site.URL, i)
	}
	record, err := a.Store.User(t.Context(), ada.Team, ada.ID)
	a.Must(err)
	imported, err := a.Service.Feeds.ImportOPML(t.Context(), record, []byte("<opml><body>"+file.String()+"</body></opml>"))
	if err != nil || imported.Added != domain.MaxSubscriptions || len(imported.Skipped) != 1 {
		t.Fatalf("added %d and skipped %d: %v", imported.Added, len(imported.Skipped), err)
	}
	expectLimitNamed(t, ada.Try(http.MethodPost, "/v1/subscriptions", wire.NewSubscription{URL: site.URL + "/more"}), domain.MaxSubscriptions)
	inbox := hosttest.Call[wire.Inbox](ada.Caller, http.MethodPost, "/v1/inboxes", wire.Named{Name: "more"})
	expectLimitNamed(t, ada.Try(http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: inbox.ID}), domain.MaxSubscriptions)
	if len(site.Requests()) > 0 {
		t.Error("a refused feed was fetched")
	}
	a.Drain()
	if polls := len(site.Requests()); polls != domain.MaxSubscriptions {
		t.Errorf("%d feeds were polled", polls)
	}
	ada.Do(http.MethodDelete, "/v1/users/Ada", nil)
	a.Drain()
	if sources, err := a.Store.Sources(t.Context(), ada.Team); err != nil || len(sources) != 1 {
		t.Errorf("%d sources outlive the user: %v", len(sources), err)
	}
}
