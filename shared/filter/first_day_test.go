package filter

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/meaning"
)

// firstDay has a user who likes only databases rate four backlog entries of each theme.
func firstDay(t *testing.T) *team { return teachBacklog(newTeam(t)) }

func teachBacklog(tm *team) *team {
	for theme, alerts := range tm.backlog(20) {
		thumb := domain.Down
		if theme == databases {
			thumb = domain.Up
		}
		for _, alert := range alerts[:4] {
			tm.record(tm.vote("ada", alert, thumb))
		}
	}
	tm.train("ada")
	return tm
}

func TestAFewRatingsOfBacklogCutNoise(t *testing.T) {
	for name, encoder := range map[string]meaning.Encoder{"with meaning": meaning.StandIn{}, "by words": meaning.None{}} {
		tm := newTeam(t)
		tm.encoder = encoder
		teachBacklog(tm)
		missed := tm.under(databases)
		cut := tm.under(football) + tm.under(cooking)
		if missed > 0 || cut < 4 {
			t.Errorf("%s: %d of 20 wanted alerts and %d of 40 others are under the threshold", name, missed, cut)
		}
	}
}

func TestNothingIsHeldBeforeThreeLikes(t *testing.T) {
	tm := newTeam(t)
	backlog := tm.backlog(20)
	for _, alert := range backlog[football] {
		tm.rate("ada", alert, domain.Down)
	}
	for likes, alert := range backlog[databases][:LikesNeeded] {
		if out := tm.decide("ada", tm.about(football)); out.Reason.By != domain.ByWarmUp || out.Assessment.Ranked {
			t.Errorf("after %d likes: %+v", likes, out.Reason)
		}
		tm.rate("ada", alert, domain.Up)
	}
	if tm.under(football) == 0 {
		t.Error("nothing is held after the third like")
	}
}

func TestTheStreamIsScoredAsNewAlertsAre(t *testing.T) {
	tm := firstDay(t)
	model := tm.reader("ada").Model
	data := tm.userData("ada")
	similarity, err := data.fitTaste(&Fitted{})
	if err != nil {
		t.Fatal(err)
	}
	// An alert's own copy in the stream is among a newcomer's neighbours, so the two differ a little.
	for _, d := range data.Stream.Decisions[:8] {
		again := tm.decide("ada", tm.items[d.Alert].alert).Assessment
		near(t, "similarity", unpack(&again)[formSimilarity], similarity.of(d.Alert), 0.15)
		near(t, "the score", float64(again.Score), float64(model.Rescored[d.Alert]), 0.05)
	}
}

func TestLikesAloneRank(t *testing.T) {
	tm := newTeam(t)
	for _, alert := range tm.backlog(20)[cooking][:10] {
		tm.rate("ada", alert, domain.Up)
	}
	wanted := tm.decide("ada", tm.about(cooking)).Assessment.Score
	other := tm.decide("ada", tm.about(football)).Assessment
	if wanted <= other.Score || other.Score < other.Threshold {
		t.Errorf("the liked theme has %v, and another %+v", wanted, other)
	}
}

func TestExamplesRankWithoutPassingForRatings(t *testing.T) {
	for _, n := range []int{ExamplesNeeded, domain.MaxExamples} {
		tm := newTeam(t)
		tm.backlog(20)
		for i := range n {
			example := domain.Example{ID: domain.HashID(8, fmt.Sprint(i)), Title: tm.about(cooking).Title}
			tm.examples["ada"] = append(tm.examples["ada"], example)
		}
		tm.train("ada")
		model := tm.reader("ada").Model
		wanted := tm.decide("ada", tm.about(cooking)).Assessment.Score
		other := tm.decide("ada", tm.about(football)).Assessment.Score
		if wanted < 0.35 || other > 0.15 || !model.Ranks || len(model.Examples) > newestExamples+sampledExamples {
			t.Errorf("%d examples: their theme has %v and another %v, from %d", n, wanted, other, len(model.Examples))
		}
		if !tm.reader("bo").HasNothingToGoOn(tm.totals()) {
			t.Error("a teammate learned from them")
		}
	}
}

func TestAStatedSentenceRanksButHoldsNothing(t *testing.T) {
	tm := newTeam(t)
	tm.backlog(20)
	tm.reader("ada").Settings.Interests.Words = []string{"a vacuum of the replica and its btree", "postgres"}
	tm.train("ada")
	var scores []float32
	for _, title := range []string{"postgres vacuum replica", "postgres football coach", "vacuum btree", "senate vote"} {
		out := tm.decide("ada", tm.alert(title))
		scores = append(scores, out.Assessment.Score)
		if out.Assessment.Threshold != 0 {
			t.Errorf("stated words alone gave a threshold of %v", out.Assessment.Threshold)
		}
	}
	if scores[0] <= scores[1] || scores[1] <= scores[3] || scores[2] <= scores[3] {
		t.Errorf("two matches, a near miss and a stranger have %v", scores)
	}
}

func TestASourceIsLearnedAmongLikeTexts(t *testing.T) {
	tm := newTeam(t)
	from := func(source string) domain.Alert {
		alert := tm.about(tm.alerts / 2 % len(themes))
		alert.Source = source
		return alert
	}
	for range 12 {
		tm.rate("ada", from("good"), domain.Up)
		tm.rate("ada", from("spam"), domain.Down)
	}
	good := tm.decide("ada", from("good")).Assessment.Score
	spam := tm.decide("ada", from("spam")).Assessment.Score
	if good < 0.7 || spam > 0.3 {
		t.Errorf("the liked source has %v and the disliked one %v", good, spam)
	}
}

func TestTheFirstQuestionsAreUnratedAndUnlikeEachOther(t *testing.T) {
	tm := newTeam(t)
	backlog := tm.backlog(20)
	tm.train("ada")
	asked := tm.reader("ada").Model.Questions
	var themesAsked []int
	for theme, alerts := range backlog {
		if slices.ContainsFunc(alerts, func(a domain.Alert) bool { return slices.Contains(asked, a.ID) }) {
			themesAsked = append(themesAsked, theme)
		}
	}
	if len(themesAsked) != 3 {
		t.Errorf("three questions were on the themes %v", themesAsked)
	}
	tm.rate("ada", tm.items[asked[0]].alert, domain.Up)
	if slices.Contains(tm.reader("ada").Model.Questions, asked[0]) {
		t.Error("a rated alert is asked about")
	}
}

func TestANewcomerLosesNothingUnlessTheTeamHasForetoldOthers(t *testing.T) {
	for _, alike := range []bool{true, false} {
		tm := newTeam(t)
		for member := range 10 {
			user := fmt.Sprint("user", member)
			var votes []Vote
			for i := range 16 {
				thumb := domain.Down
				if alike && i%2 == databases || !alike && draw("", user, fmt.Sprint(i)) < 0.5 {
					thumb = domain.Up
				}
				votes = append(votes, tm.vote(user, tm.about(i%2), thumb))
			}
			for _, vote := range votes {
				tm.record(vote)
			}
			tm.train(user)
		}
		for i := range 40 {
			tm.receive("newcomer", tm.about(i%2))
		}
		tm.train("newcomer")
		if holds := !WarmingUp(tm.reader("newcomer").Model, ""); holds != alike {
			t.Errorf("tastes are alike: %v; the newcomer has a threshold: %v", alike, holds)
		}
	}
}

func TestAlertsThatAreAllTheSameGiveAFiniteModel(t *testing.T) {
	tm := newTeam(t)
	for i := range 30 {
		tm.rate("ada", tm.alert("Build passed"), domain.Thumb(1-i%2*2))
	}
	for _, title := range []string{"Build passed", "Something else", "🎉"} {
		out := tm.decide("ada", tm.alert(title))
		p := logistic.Sigmoid(out.LogOdds[combinedJudge])
		if math.Abs(p-0.5) > 0.25 || out.Assessment.Score < out.Assessment.Threshold {
			t.Errorf("%s: %+v", title, out.Assessment)
		}
	}
}

func TestALikeOfAHeldAlertLetsItsSubjectThrough(t *testing.T) {
	tm := firstDay(t)
	for range 6 {
		tm.rate("ada", tm.about(football), domain.Down)
	}
	before := tm.under(football)
	held := tm.about(football)
	for tm.receive("ada", held).Verdict != domain.Hold {
		held = tm.about(football)
	}
	tm.rate("ada", held, domain.Up)
	if after := tm.under(football); before < 15 || after > before/2 {
		t.Errorf("of 20 alerts, %d were under the threshold before the like, and %d after", before, after)
	}
	if tm.under(cooking) == 0 {
		t.Error("the like let another subject through too")
	}

	var reasons []string
	for range 20 {
		reasons = append(reasons, tm.decide("ada", tm.about(football)).Reason.Text)
	}
	said := strings.Join(reasons, "\n")
	if !strings.Contains(said, "may be related to something that you liked") || strings.Contains(said, "nothing is held") {
		t.Errorf("the reasons are:\n%s", said)
	}
}
