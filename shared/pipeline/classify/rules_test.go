package classify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestRulesThatRunOutDeliverAndTheOwnerIsToldOnceADay(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Rule("any(0..1000, "+strings.Join(slices.Repeat([]string{"lower(upper(summary))==title"}, 30), " or ")+")", domain.Hold)
	r.Rule("true", domain.Hold)
	alerts := make([]wire.PushedAlert, 9) // more than one job may do
	for i := range alerts {
		alerts[i] = wire.PushedAlert{Title: fmt.Sprint("Alert ", i), Summary: strings.Repeat("words ", 300)}
	}
	notices := func() (n int) {
		for _, item := range r.History() {
			if item.Source == domain.NoticeSource {
				n++
			} else if item.Verdict != domain.Deliver || item.Reason.By != domain.ByFailure {
				t.Errorf("got %s: %+v", item.Verdict, item.Reason)
			}
		}
		return n
	}
	r.News.Push(alerts...)
	if n := notices(); n != 1 {
		t.Errorf("got %d notices", n)
	}
	r.Outlet.Messages(len(alerts) + 1)
	r.App.SetClock(r.App.Now().Add(25 * time.Hour))
	r.News.Push(alerts[0])
	if n := notices(); n != 2 {
		t.Errorf("got %d notices after a day", n)
	}
	if rules := hosttest.List[wire.Rule](r.Caller, "/v1/rules"); len(rules) != 2 || rules[0].RanOut.IsZero() {
		t.Errorf("the rules are %+v", rules)
	}
}

func TestAListDecides(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	const when = "has(title, lists.stack)"
	if err := r.Try(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(when), Action: new(domain.Hold)}); err == nil {
		t.Error("a rule on a missing list was saved")
	}
	r.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"nginx", " NGINX ", "", "C++"}})
	r.Rule(when, domain.Hold)
	r.News.Push(wire.PushedAlert{Title: "Nginx flaw"}, wire.PushedAlert{Title: "Vitamin C"}, wire.PushedAlert{Title: "Redis flaw"})
	r.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"redis"}})
	r.News.Push(wire.PushedAlert{Title: "Nginx again"}, wire.PushedAlert{Title: "Redis again"})
	hosttest.ExpectTitles(r.User, domain.Hold, "Nginx flaw", "Redis again")

	err := r.Try(http.MethodDelete, "/v1/lists/stack", nil)
	hosttest.ExpectSaid(t, fmt.Sprint(err), "rule 1", when)
}

func TestAReasonQuotesARuleInWords(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	saved := r.Rule(`source_id == "`+r.News.ID+`" && has(title, ["webinar", "sale"])`, domain.Hold)
	r.News.Push(wire.PushedAlert{Title: "A webinar"})
	hosttest.ExpectSaid(t, r.Latest().Reason.Text, "hold alerts from the source “news” and whose title has “webinar” or “sale”")
	r.Do(http.MethodPatch, "/v1/rules/"+saved.ID, wire.RuleChange{Name: new("No marketing")})
	r.News.Push(wire.PushedAlert{Title: "A sale"})
	hosttest.ExpectSaid(t, r.Latest().Reason.Text, "Matched your rule: “No marketing”.")
}

func TestARuleThatCanNeverDecideIsMarked(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Rule(`has(title, "release")`, domain.Hold)
	if got := r.Rule(`has(title, "security release")`, domain.Deliver); got.ShadowedBy != 1 {
		t.Errorf("got %+v", got)
	}
	if got := r.Rule(`has(title, "outage")`, domain.Deliver); got.ShadowedBy != 0 {
		t.Errorf("got %+v", got)
	}
}
