package accounts_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// auditLog reads the whole log in small pages, and returns its sentences, the oldest first.
func auditLog(reader hosttest.Caller) []string {
	var lines []string
	for cursor := ""; ; {
		page := hosttest.Call[wire.Page[domain.Event]](reader, http.MethodGet, "/v1/audit?limit=3&cursor="+cursor, nil)
		for _, event := range page.Items {
			lines = append(lines, event.Who()+" "+event.Text)
		}
		if cursor = page.Next; cursor == "" {
			slices.Reverse(lines)
			return lines
		}
	}
}

func expectLog(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the log is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheAuditLogSaysWhoInvitedPromotedAndRemovedWhom(t *testing.T) {
	a := hosttest.New(t)
	ada, bob := a.NewUser(wire.NewUser{Name: "Ada", Admin: true}), a.User("Bob")
	ada.Do(http.MethodPost, "/v1/users", wire.NewUser{Name: "Cy"})
	ada.Do(http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "Cy"})
	ada.Do(http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "Ada"})
	a.Operator.Do(http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "Bob"})
	if err := bob.Try(http.MethodGet, "/v1/audit", nil); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("a member who reads the log gets %v", err)
	}
	if err := ada.Try(http.MethodPatch, "/v1/users/Ada", wire.UserChange{Admin: new(false)}); err == nil {
		t.Error("the only admin stepped down")
	}
	bob.Rule("true", domain.Hold)
	bob.Destination(domain.Webhook)
	bob.Inbox("builds")
	own := hosttest.List[wire.Subscription](bob.Caller, "/v1/subscriptions")[0]
	bob.Do(http.MethodPatch, "/v1/subscriptions/"+own.ID, wire.SubscriptionChange{Destinations: &[]string{"webhook"}})
	ada.Do(http.MethodPatch, "/v1/users/Bob", wire.UserChange{Admin: new(true), Name: new("Rob")})
	bob.Do(http.MethodDelete, "/v1/users/Cy", nil)
	bob.Do(http.MethodPatch, "/v1/users/Ada", wire.UserChange{Admin: new(false)})
	ada.Do(http.MethodDelete, "/v1/users/Ada", nil)
	a.Drain()
	expectLog(t, auditLog(bob.Caller),
		"The operator added Ada as an admin",
		"The operator added Bob",
		"Ada invited Cy",
		"Ada made a sign-in link for Cy",
		"The operator made a sign-in link for Bob",
		"Ada renamed Bob to Rob",
		"Ada made Rob an admin",
		"Rob removed Cy",
		"Rob ended the admin role of Ada",
		"Ada left the team",
	)

	other := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "other"})
	expectLog(t, auditLog(a.NewUser(wire.NewUser{Name: "Eve", Admin: true, Team: other.ID}).Caller),
		"The operator added Eve as an admin")
	a.SetClock(a.Now().Add(domain.AuditLife))
	expectLog(t, auditLog(a.Operator))
}

func TestTheAuditLogSaysWhoChangedAChannelAndKeepsItsSecrets(t *testing.T) {
	a := hosttest.New(t)
	ada, bob := a.NewUser(wire.NewUser{Name: "Ada", Admin: true}), a.User("Bob")
	channel := hosttest.User{User: hosttest.Call[wire.User](ada.Caller, http.MethodPost, "/v1/users", wire.NewUser{Name: "ops", Channel: true})}
	ada.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{Managers: &[]string{"Bob"}})
	ops, feed := bob.As(channel), a.Receiver()
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><title>Zanzibar</title></channel></rss>`)
	private := ops.Subscribe(wire.NewSubscription{URL: feed.URL + "/?key=hunter2", Private: true})

	slack := ops.SlackApp()
	path := "/v1/destinations/" + slack.Destination.ID
	ops.Do(http.MethodPatch, path, wire.DestinationChange{URL: new(slack.Channel.URL + "/hunter2"), DailyCap: new(5)})
	ops.Do(http.MethodPatch, path, wire.DestinationChange{DailyCap: new(5)})
	for _, route := range [][]string{{"slack"}, {"slack"}, {}} {
		ops.Do(http.MethodPatch, "/v1/subscriptions/"+private.ID, wire.SubscriptionChange{Destinations: &route})
	}
	first, second := ops.Rule(`source == "Zanzibar"`, domain.Hold), ops.Rule("true", domain.Deliver)
	ada.As(channel).Do(http.MethodPatch, "/v1/rules/"+first.ID, wire.RuleChange{Name: new("Zanzibar"), When: new(`title == "hunter2"`)})
	ops.Do(http.MethodPatch, "/v1/rules/"+second.ID, json.RawMessage(`{"position": 1}`))
	ops.Do(http.MethodPut, "/v1/lists/targets", json.RawMessage(`{"items": ["Zanzibar"]}`))
	ops.Do(http.MethodDelete, "/v1/rules/"+first.ID, nil)
	ops.Do(http.MethodDelete, path, nil)
	ops.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{Open: new(true)})

	expectLog(t, auditLog(ada.Caller)[2:],
		"Ada made the channel ops",
		"Ada added Ada to the managers of ops",
		"Ada added Bob to the managers of ops",
		"Ada removed Ada from the managers of ops",
		"Bob added the slack destination “slack” to ops",
		"Bob changed the slack destination “slack” (address, links revoked, daily cap) in ops",
		"Bob routed 1 source of ops to “slack”",
		"Bob routed 1 source of ops to its usual destinations",
		"Bob added the hold rule "+first.ID+" to ops",
		"Bob added the deliver rule "+second.ID+" to ops",
		"Ada changed the hold rule "+first.ID+" (name, condition) in ops",
		"Bob changed the order of the rules of ops",
		"Bob added the list targets to ops",
		"Bob deleted the hold rule "+first.ID+" from ops",
		"Bob deleted the slack destination “slack” from ops",
		"Bob opened the history of ops to the team",
	)
}

func TestTheAuditLogSaysWhoAppliedAConfiguration(t *testing.T) {
	a := hosttest.New(t)
	ops := a.User("Ada").As(a.NewUser(wire.NewUser{Name: "ops", Channel: true, Managers: []string{"Ada"}}))
	request := json.RawMessage(`{"config": {"lists": {"targets": ["Zanzibar"]}}}`)
	ops.Do(http.MethodPost, "/v1/config/apply", request)
	expectLog(t, auditLog(a.Operator)[3:], "Ada added the list targets to ops")
}
