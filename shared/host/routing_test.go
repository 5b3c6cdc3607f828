package host_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/api"
	"feedme/shared/service"
	"feedme/shared/store"
)

func TestARuleRoutesAheadOfItsSubscription(t *testing.T) {
	r := newReader(t, domain.Webhook)
	pager, archive := addOutlet(r.User, domain.Webhook), addOutlet(r.User, domain.Webhook)
	pager.change(service.DestinationChange{Name: new("Pager")})
	r.push(1)
	changeFollowing(r.User, r.inbox, service.SubscriptionChange{Destinations: &[]string{archive.ID}})
	r.Do(http.MethodPost, "/v1/rules", service.RuleChange{When: new(`title == "Item 0002"`), Action: new(domain.Deliver), Destinations: &[]string{"pager"}})
	r.Rule(`title == "Item 0003"`, domain.Deliver)
	r.push(3)
	r.outlet.expectOnce([]string{"Item 0001"})
	pager.expectOnce([]string{"Item 0001", "Item 0002"})
	archive.expectOnce([]string{"Item 0001", "Item 0003", "Item 0004"})

	for name, err := range map[string]error{
		"a route's only destination": r.Try(http.MethodDelete, pager.path(""), nil),
		"an unknown destination":     r.Try(http.MethodPost, "/v1/rules", service.RuleChange{When: new("true"), Action: new(domain.Deliver), Destinations: &[]string{"fax"}}),
		"a route on a hold":          r.Try(http.MethodPost, "/v1/rules", service.RuleChange{When: new("true"), Action: new(domain.Hold), Destinations: &[]string{"pager"}}),
	} {
		if !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := r.Try(http.MethodPatch, archive.path(""), service.DestinationChange{Name: new("PAGER")}); !errors.Is(err, domain.ErrExists) {
		t.Errorf("a name that is taken: got %v", err)
	}
}

func TestTheFirstMatchingRuleWins(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.Rule(`has(title, "item")`, domain.Hold)
	second := r.Rule(`hour == 12 && weekday == "monday"`, domain.Deliver)
	r.push(1)
	r.Do(http.MethodPatch, "/v1/rules/"+second.ID, service.RuleChange{Position: new(1)})
	kept := r.push(1)
	r.set(service.SettingsChange{TimeZone: new("Asia/Tokyo")})
	r.push(1)
	r.outlet.expectOnce(kept)

	err := r.Try(http.MethodPost, "/v1/rules", service.RuleChange{When: new(`hour > 9 && titel == "x"`), Action: new(domain.Hold)})
	if !errors.Is(err, domain.ErrInvalid) || len(hosttest.List[service.Rule](r.Caller, "/v1/rules")) != 2 {
		t.Fatalf("got %v", err)
	}
	expectSaid(t, err.Error(), "column 13", "titel")
}

func TestARuleThatFailsDelivers(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.Rule(`attributes.size > 5`, domain.Hold)
	r.inbox.Push(api.PushedAlert{Title: "Odd", Attributes: map[string]domain.Value{"size": {Text: "large"}}})
	if item := r.outlet.Delivered(); len(item) != 1 || item[0].Reason.By != domain.ByFailure {
		t.Errorf("got %+v", item)
	}
}

func TestTryingARuleShowsWhatItWouldCost(t *testing.T) {
	r := newReader(t, domain.Webhook)
	r.push(4)
	r.Rate(r.Latest().ID, domain.Up)
	trial := hosttest.Call[service.Trial](r.Caller, http.MethodPost, "/v1/rules/try", service.RuleTrial{When: `title > "Item 0002"`})
	if trial.Tried != 4 || trial.Matched != 2 || trial.Liked != 1 || len(trial.Regrets) != 1 || len(hosttest.List[service.Rule](r.Caller, "/v1/rules")) > 0 {
		t.Errorf("got %+v", trial)
	}
}

func TestASharedChannelOutlivesWhoeverMadeIt(t *testing.T) {
	r := newReader(t, domain.Webhook)
	a := r.App
	maker := a.NewUser(service.NewUser{Name: "bo", Admin: true})
	made := hosttest.Call[service.User](maker.Caller, http.MethodPost, "/v1/users", service.NewUser{Name: "#ops", Channel: true, Managers: []string{"bo", "ada"}})
	actAs := func(manager hosttest.User) hosttest.User {
		manager.Client.As, manager.User = made.Name, made
		return manager
	}
	channel := addOutlet(actAs(maker), domain.Slack)
	changeFollowing(actAs(maker), r.inbox, service.SubscriptionChange{Mode: new(domain.Unfiltered)})
	a.Operator.Do(http.MethodDelete, "/v1/users/"+maker.ID, nil)
	channel.user = actAs(r.User)

	r.push(1)
	openLink(t, http.MethodPost, a.URL+thumbUpLink.FindString(channel.messages(1)[0].Body))
	if channel.user.Latest().Rating != domain.Up || r.Latest().Rating != domain.Withdrawn {
		t.Error("a thumb in the channel is not the channel's alone")
	}
	if actAs(a.User("cy")).Try(http.MethodGet, "/v1/destinations", nil) == nil {
		t.Error("someone who is no manager acted for the channel")
	}

	channel.Reply(http.StatusGone, "channel_is_archived")
	r.push(1)
	a.Advance(time.Minute)
	if notices := pauseNotices(r.outlet); len(notices) != 1 {
		t.Fatalf("the manager got %d notices", len(notices))
	}
	expectSaid(t, pauseNotices(r.outlet)[0].Body, "#ops", "channel_is_archived")
}

func TestADeletedDestinationGetsNothingThatWaited(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.set(service.SettingsChange{Quiet: &domain.QuietHours{From: "12:00", Until: "12:10"}})
	r.push(3)
	r.Do(http.MethodDelete, r.outlet.path(""), nil)
	r.App.Advance(20 * time.Minute)
	r.outlet.messages(0)
	left, err := r.App.Pipeline.Store.Deliveries(t.Context(), domain.OutboxRef{Team: r.Team, User: r.ID, Destination: r.outlet.ID}, store.Span{})
	if err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestAKindIsInferredAndItsURLIsNeverShown(t *testing.T) {
	r := newReader(t, domain.Webhook)
	request := service.NewDestination{}
	request.URL = new(" " + r.outlet.URL + "/hooks/abcdefghijklmnopqrstuvwxyz\n")
	made := hosttest.Call[service.Destination](r.Caller, http.MethodPost, "/v1/destinations", request)
	listed, err := r.Client.Raw(t.Context(), http.MethodGet, "/v1/destinations", nil)
	leaks := slices.ContainsFunc([]string{"abcdefghijklmnopqrstuvwxyz", r.outlet.Secret}, func(secret string) bool { return strings.Contains(string(listed), secret) })
	if made.Kind != domain.Mattermost || err != nil || leaks || len(r.outlet.Requests()) > 0 {
		t.Errorf("made a %s; listed %s, %v", made.Kind, listed, err)
	}
}
