package filter

import (
	"fmt"
	"strings"
	"testing"

	"feedme/shared/domain"
)

// reasonFor decides for Ada in shadow mode, so that no draw of a spot check changes the words.
func (tm *team) reasonFor(alert domain.Alert) string {
	tm.reader("ada").Shadow = true
	return strings.TrimPrefix(tm.decide("ada", alert).Reason.Text, "Would have been held. ")
}

func TestAReasonNamesTheNearestThingRated(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 15)
	tm.rate("ada", tm.alert("Postgres vacuum tuning explained"), domain.Up)
	tm.rate("ada", tm.alert("Football referee sacked again"), domain.Down)
	opened := tm.vote("ada", tm.alert("Postgres replica lag graphs"), domain.Up)
	opened.Implicit = true
	tm.record(opened)
	tm.train("ada")
	for title, want := range map[string]string{
		"Postgres vacuum tuning":        "Like “Postgres vacuum tuning explained”, which you liked. For: ",
		"Postgres replica lag":          "Like “Postgres replica lag graphs”, which you opened. For: ",
		"Football derby referee sacked": "Like “Football referee sacked again”, which you disliked. Against: ",
	} {
		if got := tm.reasonFor(tm.alert(title)); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}

func TestAReasonNamesNoPrivateAlert(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 15)
	secret := tm.alert("Postgres index merger with Initech")
	secret.Private = true
	tm.rate("ada", secret, domain.Up)
	if got := tm.reasonFor(tm.alert("Postgres index merger")); strings.Contains(got, "Initech") {
		t.Errorf("got %q", got)
	}
}

func TestAReasonLeadsWithAStatedInterest(t *testing.T) {
	tm := newTeam(t)
	tm.reader("ada").Settings.Interests.Words = []string{"C++"}
	for range 2 { // before and after training
		if got := tm.reasonFor(tm.alert("Modules in C++26")); !strings.HasPrefix(got, "Matches your interest “C++”.") {
			t.Errorf("got %q", got)
		}
		if got := tm.reasonFor(tm.alert("Vitamin C and colds")); strings.Contains(got, "Matches") {
			t.Errorf("got %q", got)
		}
		tm.backlog(5)
		tm.train("ada")
	}
}

func TestAReasonCreditsNobodyWithRatingsTheyDidNotGive(t *testing.T) {
	tm := newTeam(t)
	tm.teach("bo", 10)
	for _, tm.Judge = range domain.Judges {
		rated := tm.alert("")
		tm.rate("bo", rated, domain.Up)
		out := tm.decide("ada", rated)
		said := out.Reason.Text
		for _, form := range out.Assessment.Forms {
			said += " " + form.Name
		}
		if strings.Contains(said, "your ") || strings.Contains(said, "this alert") {
			t.Errorf("%s: %q", tm.Judge, said)
		}
	}
}

func TestTheVerdictsSideLeadsEvenWhenItIsWeakest(t *testing.T) {
	labels := []string{"a", "b", "c", "d", "e"}
	factors := strongest([]float64{3, 2, 1, -0.5, -0.1}, -1, func(i int) string { return labels[i] })
	if got := listFactors(factors, -1) + " " + listFactors(factors, 1); got != "Against: d. For: a, b." {
		t.Errorf("got %q", got)
	}
}

func TestAScoreIsToldFromItsThreshold(t *testing.T) {
	if score, threshold := percents(0.1231, 0.1238); score != "12.3%" || threshold != "12.4%" {
		t.Errorf("got %s and %s", score, threshold)
	}
}

func TestALoneUserIsToldNeitherOfATeamNorOnlyOfTheirTaste(t *testing.T) {
	tm := firstDay(t)
	for _, tm.Judge = range domain.Judges {
		for _, alert := range []domain.Alert{tm.about(databases), tm.about(football), tm.alert("opera"), tm.alert("")} {
			out := tm.decide("ada", alert)
			said := out.Reason.Text
			for _, form := range out.Assessment.Forms {
				said += " " + form.Name
			}
			if strings.Contains(said, "team") || strings.Contains(said, "taste") {
				t.Errorf("%s: %q", tm.Judge, said)
			}
		}
	}
}

func TestNoStopWordOfAnotherLanguageIsCited(t *testing.T) {
	tm := newTeam(t)
	for i := range 12 {
		tm.rate("ada", tm.alert(fmt.Sprint("Postgres index ", i)), domain.Up)
		tm.rate("ada", tm.alert(fmt.Sprint("Piłkarze szykują się na mistrzostwa ", i)), domain.Down)
	}
	reason := tm.decide("ada", tm.alert("Wszyscy czekają na mistrzostwa, zaczyna się")).Assessment.Features
	if len(reason) == 0 || reason[0].Name != "“mistrzostwa”" || strings.Contains(fmt.Sprint(reason), "“na”") {
		t.Errorf("a reason cites %v", reason)
	}
	_, against := NewProfile("ada", tm.latest("ada")).Influences(tm.Tallies)
	for _, influence := range against {
		if influence.Value == "na" || influence.Value == "sie" {
			t.Errorf("the profile has %+v", influence)
		}
	}
}

func TestAReasonSaysWhenAnAlertPassesForBeingNew(t *testing.T) {
	tm := firstDay(t)
	for range 20 {
		alert := tm.about(football)
		familiar := tm.decide("ada", alert).Assessment
		alert.Source = "a new feed"
		if out := tm.decide("ada", alert); familiar.Score < familiar.Threshold && out.Assessment.Chance == 1 {
			if !strings.Contains(out.Reason.Text, "rated little like it") {
				t.Errorf("got %q", out.Reason.Text)
			}
			return
		}
	}
	t.Error("as much is held of a new feed as of a rated one")
}
