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

func TestTheMenusJoinSeveralConditions(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"nginx"}})
	inbox := u.Inbox("Advisories")
	c := signIn(u)
	unfinished := c.get("/rules/new").press("Save the rule", "action", "hold", "field", "list", "field2", "cvss")
	rules := unfinished.shows("nothing to look for").press("Save the rule", "value2", "high").shows("from 0 to 10").
		press("Save the rule", "value2", "9").shows("on the list “stack” and whose CVSS score is at least 9")
	for title, want := range map[string]domain.Verdict{
		"nginx, CVSS 9.8": domain.Hold, "nginx, CVSS 5.1": domain.Deliver, "redis, CVSS 9.8": domain.Deliver, "nginx 2": domain.Deliver,
	} {
		inbox.Push(wire.PushedAlert{Title: title})
		equal(t, title, u.Latest().Verdict, want)
	}

	editor := rules.follow("Hold alerts")
	equal(t, "the score in the menus", fieldsOf(editor.root).Get("value2"), "9")
	editor.press("Save the rule", "field2", "", "field3", "tag", "value3", "web").shows("“stack” and tagged “web”").lacks("CVSS")
}

func TestAnExpressionFromTheMenusTakesAnAnd(t *testing.T) {
	c := signIn(hosttest.New(t).User("ada"))
	editor := c.get("/rules/new").press("Edit as an expression", "field", "text", "value", "nginx")
	editor.press("Save the rule", "when", fieldsOf(editor.root).Get("when")+" && attributes.cvss >= 9").
		shows("whose title or summary has “nginx” and whose CVSS score is at least 9")

	mistaken := c.get("/rules/new").press("Edit as an expression", "value", "deploy*").shows("not a wildcard")
	equal(t, "what was typed", fieldsOf(mistaken.root).Get("value"), "deploy*")
}

func TestARuleWarnsOfAnEmptyList(t *testing.T) {
	u := hosttest.New(t).User("ada")
	c := signIn(u)
	rules := c.get("/lists").press("Save the list", "name", "stack").shows("it is empty")
	rules.follow("Use it in a rule").shows("The list stack is empty").
		press("Save the rule").shows("The rule is saved. The list stack is empty").
		reload().follow("The list stack is empty").press("Save the list", "items", "nginx").lacks("is empty")

	u.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{}})
	equal(t, "the empty lists in the API", len(hosttest.List[wire.Rule](u.Caller, "/v1/rules")[0].EmptyLists), 1)
}
