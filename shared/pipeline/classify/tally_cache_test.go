package classify_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestARatingCountsInTheVeryNextDecision(t *testing.T) {
	school := hosttest.NewSchool(t, "ada", "bob")
	school.Teach()
	// The team's naive Bayes has no fitted part, so only the tallies can move its score.
	school.Operator.Do(http.MethodPatch, "/v1/teams/default", wire.TeamChange{Judge: new(domain.JudgeNB)})
	// What was sent in the last minute is evidence too, and spot checks are sent by chance. So a minute passes first.
	nextScore := func() float32 {
		school.SetClock(school.Now().Add(time.Minute))
		return *school.Push("Newcomer", 1)[0].Score
	}
	first := school.Push("Newcomer", 4)
	before := nextScore()
	for _, item := range first {
		school.Users[1].Rate(item.ID, domain.Up)
	}
	if after := nextScore(); after < before+0.2 {
		t.Errorf("four likes of an author moved the next score from %.2f to %.2f", before, after)
	}
}

func TestTalliesAreKeptForMinutesBetweenRatings(t *testing.T) {
	school := hosttest.NewSchool(t, "ada")
	school.Teach()
	readsToDecide := func() float64 {
		before := school.Table.Usage().ReadUnits
		school.Inbox.Push(wire.PushedAlert{Title: "alpha beta gamma delta epsilon zeta eta theta iota kappa"})
		return school.Table.Usage().ReadUnits - before
	}
	readsToDecide()
	kept := readsToDecide()
	school.SetClock(school.Now().Add(11 * time.Minute))
	const tenWords = 10 * 0.5
	if afresh := readsToDecide(); afresh < kept+tenWords {
		t.Errorf("an alert took %v read units with its words in memory, and %v eleven minutes later", kept, afresh)
	}
}
