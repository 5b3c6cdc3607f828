package web_test

import (
	"net/http"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestAListSavedFromAnOlderTabKeepsNewerChanges(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"nginx", "redis", "php"}})
	older := signIn(u).get("/lists/stack")
	u.Do(http.MethodPatch, "/v1/lists/stack", wire.ListChange{Add: []string{"go"}, Remove: []string{"PHP"}})

	older.press("Save the list", "items", "NGINX\nphp\nrust")
	list := hosttest.Call[wire.List](u.Caller, http.MethodGet, "/v1/lists/stack", nil)
	equal(t, "the items", strings.Join(list.Items, " "), "NGINX rust go")

	u.Do(http.MethodDelete, "/v1/lists/stack", nil)
	older.press("Save the list", "items", "nginx")
	equal(t, "lists after a deletion", len(hosttest.List[wire.List](u.Caller, "/v1/lists")), 0)
}

func TestARuleSavedFromAnOlderTabKeepsNewerChanges(t *testing.T) {
	u := hosttest.New(t).User("ada")
	id := u.Rule(`has(title, "outage")`, domain.Deliver).ID
	saved := func() wire.Rule { return hosttest.List[wire.Rule](u.Caller, "/v1/rules")[0] }
	older := signIn(u).get("/rules/" + id)
	newer := wire.RuleChange{
		When: new(`has(title, "fire")`), Priority: new(domain.Critical), Expires: new(u.App.Now().AddDate(0, 0, 1)),
	}
	u.Do(http.MethodPatch, "/v1/rules/"+id, newer)

	older.press("Try it", "name", "Trouble").press("Edit as an expression").press("Save the rule")
	if r := saved(); r.Name != "Trouble" || r.When != *newer.When || r.Priority != domain.Critical || r.Expires.IsZero() {
		t.Errorf("naming it in an older tab left %+v", r)
	}

	refused := older.press("Save the rule", "value", "flood").shows("changed elsewhere", "condition", "fire")
	equal(t, "the condition after a clash", saved().When, *newer.When)
	refused.press("Save the rule").shows("“flood”", "Critical")
}

func TestADeletedRuleDoesNotComeBackGoingEverywhere(t *testing.T) {
	u := hosttest.New(t).User("ada")
	pager, _ := u.Destination(domain.Webhook)
	u.Do(http.MethodPost, "/v1/rules", wire.RuleChange{
		When: new(`has(title, "fire")`), Action: new(domain.Deliver), Destinations: &[]string{pager.ID},
	})
	deleted := signIn(u).get("/rules").follow("Always show").press("Delete")
	u.Do(http.MethodDelete, "/v1/destinations/"+pager.ID, nil)
	deleted.press("Undo").shows("has been removed since")
}

func TestARuleThatWasDeletedElsewhereCanBeSavedAnew(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Rule(`has(title, "fire")`, domain.Deliver)
	rules := func() []wire.Rule { return hosttest.List[wire.Rule](u.Caller, "/v1/rules") }
	older := signIn(u).get("/rules").follow("Always show")
	u.Do(http.MethodDelete, "/v1/rules/"+rules()[0].ID, nil)

	refused := older.press("Save the rule", "value", "flood").shows("deleted elsewhere")
	equal(t, "the rules after the refusal", len(rules()), 0)
	refused.press("Save the rule").shows("The rule is saved")
	equal(t, "the condition", rules()[0].When, `has(title, "flood")`)
}
