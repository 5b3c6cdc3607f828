package classify_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
	"feedme/shared/wire"
)

func TestARuleRoutesAheadOfItsSubscription(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	pager, archive := hosttest.AddOutlet(r.User, domain.Webhook), hosttest.AddOutlet(r.User, domain.Webhook)
	pager.Change(wire.DestinationChange{Name: new("Pager")})
	r.Push(1)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Destinations: &[]string{archive.ID}})
	r.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`title == "Item 0002"`), Action: new(domain.Deliver), Destinations: &[]string{"pager"}})
	r.Rule(`title == "Item 0003"`, domain.Deliver)
	r.Push(3)
	r.Outlet.ExpectOnce([]string{"Item 0001"})
	pager.ExpectOnce([]string{"Item 0001", "Item 0002"})
	archive.ExpectOnce([]string{"Item 0001", "Item 0003", "Item 0004"})

	for name, err := range map[string]error{
		"a route's only destination": r.Try(http.MethodDelete, pager.Path(""), nil),
		"an unknown destination":     r.Try(http.MethodPost, "/v1/rules", wire.RuleChange{When: new("true"), Action: new(domain.Deliver), Destinations: &[]string{"fax"}}),
		"a route on a hold":          r.Try(http.MethodPost, "/v1/rules", wire.RuleChange{When: new("true"), Action: new(domain.Hold), Destinations: &[]string{"pager"}}),
	} {
		if !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := r.Try(http.MethodPatch, archive.Path(""), wire.DestinationChange{Name: new("PAGER")}); !errors.Is(err, domain.ErrExists) {
		t.Errorf("a name that is taken: got %v", err)
	}
}

func TestTheFirstMatchingRuleWins(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Rule(`has(title, "item")`, domain.Hold)
	second := r.Rule(`hour == 12 && weekday == "monday"`, domain.Deliver)
	r.Push(1)
	r.Do(http.MethodPatch, "/v1/rules/"+second.ID, wire.RuleChange{Position: new(1)})
	kept := r.Push(1)
	r.Set(wire.SettingsChange{TimeZone: new("Asia/Tokyo")})
	r.Push(1)
	r.Outlet.ExpectOnce(kept)

	err := r.Try(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`hour > 9 && titel == "x"`), Action: new(domain.Hold)})
	if !errors.Is(err, domain.ErrInvalid) || len(hosttest.List[wire.Rule](r.Caller, "/v1/rules")) != 2 {
		t.Fatalf("got %v", err)
	}
	hosttest.ExpectSaid(t, err.Error(), "column 13", "titel")
}

func TestARuleThatFailsDelivers(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Rule(`attributes.size > 5`, domain.Hold)
	r.News.Push(wire.PushedAlert{Title: "Odd", Attributes: map[string]domain.Value{"size": {Text: "large"}}})
	if item := r.Outlet.Delivered(); len(item) != 1 || item[0].Reason.By != domain.ByFailure {
		t.Errorf("got %+v", item)
	}
}

func TestTryingARuleShowsWhatItWouldCost(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Push(4)
	r.Rate(r.Latest().ID, domain.Up)
	trial := hosttest.Call[wire.Trial](r.Caller, http.MethodPost, "/v1/rules/try", wire.RuleTrial{When: `title > "Item 0002"`})
	if trial.Tried != 4 || trial.Matched != 2 || trial.Liked != 1 || len(trial.Regrets) != 1 || len(hosttest.List[wire.Rule](r.Caller, "/v1/rules")) > 0 {
		t.Errorf("got %+v", trial)
	}
}

func TestASharedChannelOutlivesWhoeverMadeIt(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	a := r.App
	maker := a.NewUser(wire.NewUser{Name: "bo", Admin: true})
	made := hosttest.Call[wire.User](maker.Caller, http.MethodPost, "/v1/users", wire.NewUser{Name: "#ops", Channel: true, Managers: []string{"bo", "ada"}})
	actAs := func(manager hosttest.User) hosttest.User {
		manager.Client.As, manager.User = made.Name, made
		return manager
	}
	channel := hosttest.AddOutlet(actAs(maker), domain.Slack)
	hosttest.ChangeFollowing(actAs(maker), r.News, wire.SubscriptionChange{Mode: new(domain.Unfiltered)})
	a.Operator.Do(http.MethodDelete, "/v1/users/"+maker.ID, nil)
	channel.Owner = actAs(r.User)

	r.Push(1)
	hosttest.OpenLink(t, http.MethodPost, a.URL+hosttest.ThumbUpLink.FindString(channel.Messages(1)[0].Body))
	if channel.Owner.Latest().Rating != domain.Up || r.Latest().Rating != domain.Withdrawn {
		t.Error("a thumb in the channel is not the channel's alone")
	}
	if actAs(a.User("cy")).Try(http.MethodGet, "/v1/destinations", nil) == nil {
		t.Error("someone who is no manager acted for the channel")
	}

	channel.Reply(http.StatusGone, "channel_is_archived")
	r.Push(1)
	a.Advance(time.Minute)
	if notices := hosttest.PauseNotices(r.Outlet); len(notices) != 1 {
		t.Fatalf("the manager got %d notices", len(notices))
	}
	hosttest.ExpectSaid(t, hosttest.PauseNotices(r.Outlet)[0].Body, "#ops", "channel_is_archived")
}

func TestADeletedDestinationGetsNothingThatWaited(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "12:00", Until: "12:10"}})
	r.Push(3)
	r.Do(http.MethodDelete, r.Outlet.Path(""), nil)
	r.App.Advance(20 * time.Minute)
	r.Outlet.Messages(0)
	left, err := r.App.Store.Deliveries(t.Context(), domain.OutboxRef{Team: r.Team, User: r.ID, Destination: r.Outlet.ID}, store.Span{})
	if err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestAKindIsInferredAndItsURLIsNeverShown(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	request := wire.NewDestination{}
	request.URL = new(" " + r.Outlet.URL + "/hooks/abcdefghijklmnopqrstuvwxyz\n")
	made := hosttest.Call[wire.Destination](r.Caller, http.MethodPost, "/v1/destinations", request)
	listed, err := r.Client.Raw(t.Context(), http.MethodGet, "/v1/destinations", nil)
	leaks := slices.ContainsFunc([]string{"abcdefghijklmnopqrstuvwxyz", r.Outlet.Secret}, func(secret string) bool { return strings.Contains(string(listed), secret) })
	if made.Kind != domain.Mattermost || err != nil || leaks || len(r.Outlet.Requests()) > 0 {
		t.Errorf("made a %s; listed %s, %v", made.Kind, listed, err)
	}
}
