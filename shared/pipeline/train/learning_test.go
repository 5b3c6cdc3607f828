package train_test

import (
	"encoding/json"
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

func decidedBy(items []domain.Item, verdict domain.Verdict, by domain.Decider) (n int) {
	for _, item := range items {
		if item.Verdict == verdict && item.Reason.By == by {
			n++
		}
	}
	return n
}

func TestEachJudgeLearnsLive(t *testing.T) {
	for _, judge := range domain.Judges {
		t.Run(string(judge), func(t *testing.T) {
			s := hosttest.NewSchool(t, "ada", "bob")
			s.Operator.Do(http.MethodPatch, "/v1/teams/default", wire.TeamChange{Judge: &judge})
			if first := s.Push("Marketing", 1)[0]; first.Verdict != domain.Deliver || first.Reason.By != domain.ByWarmUp {
				t.Errorf("before any rating: %s by %s", first.Verdict, first.Reason.By)
			}
			s.Teach()
			if wanted := s.Push("Security", 5); decidedBy(wanted, domain.Deliver, domain.ByModel) != 5 {
				t.Errorf("what is liked: %+v", wanted[0].Reason)
			}
			// One in ten is a spot check; over 35 happens once in ten billion runs.
			noise := s.Push("Marketing", 100)
			held, checked := decidedBy(noise, domain.Hold, domain.ByModel), decidedBy(noise, domain.Deliver, domain.BySpotCheck)
			if held+checked != 100 || checked > 35 {
				t.Errorf("of 100 disliked alerts, %d were held and %d spot checks: %+v", held, checked, noise[0].Reason)
			}
		})
	}
}

func TestModesAndAZeroBudgetHoldNothing(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	subscription := "/v1/subscriptions/" + hosttest.List[wire.Subscription](ada.Caller, "/v1/subscriptions")[0].ID
	for mode, by := range map[domain.Mode]domain.Decider{domain.Shadow: domain.ByShadow, domain.Unfiltered: domain.ByUnfiltered} {
		ada.Do(http.MethodPatch, subscription, wire.SubscriptionChange{Mode: &mode})
		if items := s.Push("Marketing", 20); decidedBy(items, domain.Deliver, by) != 20 {
			t.Errorf("%s: %+v", mode, items[0].Reason)
		}
	}
	if model := hosttest.Call[wire.Model](ada.Caller, http.MethodGet, "/v1/model", nil); model.Shadow != 20 {
		t.Errorf("the report has %d alerts that shadow mode let through, want 20", model.Shadow)
	}
	ada.Do(http.MethodPatch, subscription, wire.SubscriptionChange{Mode: new(domain.Auto)})
	ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.0)})
	if slices.ContainsFunc(s.Push("Marketing", 20), func(item domain.Item) bool { return item.Verdict != domain.Deliver }) {
		t.Error("a budget of zero held an alert")
	}
}

func TestRulesComeBeforeTheModelAndAFailingOneDelivers(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	ada.Rule(`author == "Marketing"`, domain.Deliver)
	ada.Rule(`author == "Broken" && tags[3] == "x"`, domain.Hold)
	ada.Rule(`true`, domain.Hold)
	for author, want := range map[string]string{"Marketing": "deliver rule", "Security": "hold rule", "Broken": "deliver failure"} {
		if item := s.Push(author, 1)[0]; fmt.Sprint(item.Verdict, " ", item.Reason.By) != want {
			t.Errorf("%s: got %s, %+v; want %s", author, item.Verdict, item.Reason, want)
		}
	}
}

func TestTheReportAddsUpAndNamesNoTeammate(t *testing.T) {
	s := hosttest.NewSchool(t, "ada", "bob")
	s.Teach()
	s.Push("Marketing", 20)
	ada, bob := s.Users[0], s.Users[1]
	model := hosttest.Call[wire.Model](ada.Caller, http.MethodGet, "/v1/model", nil)
	history := ada.History()
	held := int64(len(slices.DeleteFunc(slices.Clone(history), func(item domain.Item) bool { return item.Verdict != domain.Hold })))
	if model.Held != held || model.Delivered != int64(len(history))-held || model.Ratings.Up != 24 || model.Ratings.Down != 24 {
		t.Errorf("got %+v and %+v, with %d of %d held", model.Volume, model.Ratings, held, len(history))
	}
	if !strings.Contains(fmt.Sprint(model.For), "Security") || !strings.Contains(fmt.Sprint(model.Against), "Marketing") {
		t.Errorf("for %v, against %v", model.For, model.Against)
	}
	shown, err := json.Marshal([]any{model, history})
	s.Must(err)
	if strings.Contains(string(shown), bob.Name) || strings.Contains(string(shown), `"`+bob.ID) {
		t.Errorf("a teammate is named in %s", shown)
	}
}

func TestASuggestedRuleCanBeTriedAndSaved(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	byAuthor := func() []wire.Suggestion {
		return slices.DeleteFunc(hosttest.List[wire.Suggestion](ada.Caller, "/v1/rules/suggestions"), func(s wire.Suggestion) bool {
			return s.Why != "You disliked 24 of the 24 that you rated by “Marketing”."
		})
	}
	suggested := byAuthor()
	if len(suggested) != 1 || suggested[0].Action != domain.Hold {
		t.Fatalf("got %v", suggested)
	}
	for when, want := range map[string][2]int{suggested[0].When: {24, 0}, `has(title, "writes")`: {48, 24}} {
		trial := hosttest.Call[wire.Trial](ada.Caller, http.MethodPost, "/v1/rules/try", wire.RuleTrial{When: when})
		if trial.Matched != want[0] || trial.Liked != want[1] || (len(trial.Regrets) > 0) != (want[1] > 0) {
			t.Errorf("%s: matched %d, liked %d, %d regrets; want %v", when, trial.Matched, trial.Liked, len(trial.Regrets), want)
		}
	}
	if ada.Rule(suggested[0].When, domain.Hold); len(byAuthor()) > 0 {
		t.Error("a saved rule is still suggested")
	}
}

func TestAnOpenIsAThumbsUpButNeverOverAThumb(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	ada, items := s.Users[0], s.Push("Security", 2)
	ada.Rate(items[1].ID, domain.Down)
	for _, item := range slices.Concat(items, items) {
		ada.Do(http.MethodPost, "/v1/alerts/"+item.ID+"/open", nil)
	}
	if got := ada.Counts("author:security").User; got.Up != 1 || got.Down != 1 || !ada.Latest().Implicit {
		t.Errorf("got %+v", got)
	}
}

func TestTeamsLearnApart(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	team := hosttest.Call[wire.Team](s.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Other"})
	if got := s.NewUser(wire.NewUser{Name: "ada", Team: team.ID}).Counts("author:security"); got != (wire.Counts{}) {
		t.Errorf("got %+v", got)
	}
}

func TestATeammatesLikeBringsASecondLook(t *testing.T) {
	s := hosttest.NewSchool(t, "ada", "bob", "cy", "di")
	ada, mates := s.Users[0], s.Users[1:]
	// All agree, and now and then all like something of Marketing's. Ada rates after the others.
	rateAll := func(items []domain.Item, thumb func(i int) domain.Thumb) {
		for i, item := range items {
			for _, user := range append(slices.Clone(mates), ada) {
				user.Rate(item.ID, thumb(i))
			}
		}
		s.Drain()
	}
	for range 2 {
		rateAll(s.Push("Security", 20), func(int) domain.Thumb { return domain.Up })
		rateAll(s.Push("Marketing", 18), func(i int) domain.Thumb {
			return []domain.Thumb{domain.Up, domain.Down, domain.Down}[i%3]
		})
	}
	ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.5)})
	_, hook := ada.Destination(domain.Webhook)
	held := slices.DeleteFunc(s.Push("Marketing", 20), func(item domain.Item) bool { return item.Verdict != domain.Hold })
	ada.Rule(`author == "Security"`, domain.Hold)
	fresh, stale, ruled := held[0].ID, held[1].ID, s.Push("Security", 1)[0].ID
	like := func(id string) domain.Item {
		for _, mate := range mates {
			mate.Rate(id, domain.Up)
		}
		s.Drain()
		return hosttest.Call[domain.Item](ada.Caller, http.MethodGet, "/v1/alerts/"+id, nil)
	}

	like(fresh)
	item := like(fresh)
	sent := slices.DeleteFunc(hook.Delivered(), func(d hosttest.Delivered) bool { return d.ID != fresh })
	if item.Verdict != domain.Deliver || item.Reason.By != domain.BySecondLook || len(sent) != 1 {
		t.Errorf("got %s, %+v, sent %d times", item.Verdict, item.Reason, len(sent))
	}
	if item := like(ruled); item.Verdict != domain.Hold {
		t.Errorf("what a rule held: %+v", item.Reason)
	}
	pushState := func(status string) domain.Item {
		s.SetClock(s.Now().Add(time.Minute))
		attributes := map[string]domain.Value{"fingerprint": domain.Text("site"), "status": domain.Text(status)}
		s.Inbox.Push(wire.PushedAlert{Title: "Marketing writes", Author: "Marketing", Attributes: attributes})
		return ada.Latest()
	}
	firing := pushState("firing")
	for range 20 { // some are spot checks
		if firing.Verdict != domain.Hold {
			firing = pushState("firing")
		}
	}
	pushState("resolved")
	if item := like(firing.ID); item.Verdict != domain.Hold {
		t.Errorf("an alarm that has been resolved since: %+v", item.Reason)
	}
	s.SetClock(s.Now().Add(25 * time.Hour))
	if item := like(stale); item.Verdict != domain.Hold {
		t.Errorf("after a day: %+v", item.Reason)
	}
}
