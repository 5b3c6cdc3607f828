package web_test

import (
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestARuleOnASourceSurvivesItsRenaming(t *testing.T) {
	u := hosttest.New(t).User("ada")
	inbox := u.Inbox("News")
	c := signIn(u)
	c.get("/rules/new").press("Save the rule", "action", "hold", "field", "source_id", "source", inbox.ID).
		shows("Hold alerts from the source “News”").lacks(inbox.ID)
	hosttest.ChangeFollowing(u, inbox, wire.SubscriptionChange{Title: new("Gossip")})
	inbox.Push(wire.PushedAlert{Title: "Anything"})
	equal(t, "the reason", u.Latest().Reason.Text, "Matched your rule: hold alerts from the source “Gossip”.")
	c.get("/rules").shows("from the source “Gossip”")
}

func TestTheBuilderReadsCommasAndWarns(t *testing.T) {
	c := signIn(hosttest.New(t).User("ada"))
	c.get("/rules/new").press("Save the rule", "value", "deploy*").is(http.StatusUnprocessableEntity).shows("not a wildcard").
		press("Save the rule", "value", `outage, "zero day"`, "priority", "critical").shows("whose title has “outage” or “zero day”", "Critical")
	c.get("/rules/new").press("Try it", "value", "major outage").shows("Rule 1 would always decide first").
		press("Save the rule").shows("rule 1 always decides first", "Never decides")
}

func TestDeletingARuleCanBeUndone(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Rule(`has(title, "first")`, domain.Hold)
	u.Rule(`has(title, "second")`, domain.Deliver)
	deleted := signIn(u).get("/rules").follow("Hold alerts").press("Delete").shows("The rule is deleted").lacks("“first”")
	deleted.press("Undo").shows("The rule is back")
	deleted.press("Undo")
	rules := hosttest.List[wire.Rule](u.Caller, "/v1/rules")
	if len(rules) != 2 || rules[0].When != `has(title, "first")` || rules[0].Action != domain.Hold {
		t.Errorf("got %+v", rules)
	}
}

func TestListsAreEditedInThePages(t *testing.T) {
	u := hosttest.New(t).User("ada")
	inbox := u.Inbox("News")
	c := signIn(u)
	rules := c.get("/rules").follow("New list").press("Save the list", "name", "Our stack", "items", "nginx, C++\r\n\"a, b\"\r\nNGINX").shows("3 items")
	rules = rules.follow("Use it in a rule").press("Save the rule", "action", "hold").shows("on the list “our_stack”")
	inbox.Push(wire.PushedAlert{Title: "News", Summary: "A C++ flaw"})
	equal(t, "the verdict", u.Latest().Verdict, domain.Hold)

	editor := c.get("/lists/our_stack")
	equal(t, "the items", fieldsOf(editor.root).Get("items"), "nginx\nC++\n\"a, b\"\n")
	editor.press("Delete the list").shows("Rule 1", "reads this list")
	rules.follow("New list").press("Save the list", "name", "our_stack", "items", "redis").shows("already")
}

func TestAnInboxIsTaughtToReadWhatItRefused(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	inbox := u.Inbox("Jobs")
	push := func() error {
		_, err := inbox.Client.Push(t.Context(), inbox.ID, []byte(`{"job": {"name": "<b>backup</b>"}}`))
		return err
	}
	if push() == nil {
		t.Fatal("JSON without a title was accepted")
	}
	page := signIn(u).get("/inboxes/"+inbox.ID).shows("It refused a request", `"name": "<b>backup</b>"`)
	page = page.press("Try them on the refused request", "title", "body.name").shows("finds nothing")
	page.press("Try them on the refused request", "title", "body.job.name").shows("They read the refused request as").press("Save the expressions").
		press("Take it in").shows("Took in 1 alert.").reload().lacks("It refused a request")
	a.Must(push())
	signIn(a.User("bo")).get("/inboxes/" + inbox.ID).lacks("backup").lacks("Delete the inbox")
}
