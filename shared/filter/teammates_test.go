package filter

import (
	"fmt"
	"testing"

	"feedme/shared/domain"
)

var likeMinded = []string{"ada", "bo", "cy", "di"}

// agreeingTeam has rated the same alerts alike, and likes only databases.
func agreeingTeam(t *testing.T) *team {
	tm := newTeam(t)
	for i := range 40 {
		alert, thumb := tm.about(i%len(themes)), domain.Down
		if i%len(themes) == databases {
			thumb = domain.Up
		}
		tm.allRate(likeMinded, alert, thumb)
	}
	for _, user := range likeMinded {
		tm.train(user)
	}
	return tm
}

// allRate has some users receive an alert together, and then rate it.
func (tm *team) allRate(users []string, alert domain.Alert, thumb domain.Thumb) {
	for _, user := range users {
		tm.receive(user, alert)
	}
	for _, user := range users {
		tm.record(tm.vote(user, alert, thumb))
	}
}

func TestTeammatesCorrectionsLeaveAUsersNoiseHeld(t *testing.T) {
	tm := agreeingTeam(t)
	before := tm.under(football) + tm.under(cooking)
	for i := range 10 {
		tm.allRate(likeMinded[1:], tm.alert(fmt.Sprint("comet", i, " mosaic", i)), domain.Up)
	}
	for i := range likeMinded {
		tm.train(likeMinded[len(likeMinded)-1-i])
	}
	if after := tm.under(football) + tm.under(cooking); before < 20 || after < before*3/4 {
		t.Errorf("of 40 unwanted alerts, %d were under the threshold before and %d after", before, after)
	}
}

func TestThreeLikeMindedTeammatesRescueAHeldAlert(t *testing.T) {
	tm := agreeingTeam(t)
	tried := 0
	for range 8 {
		alert := tm.about(cooking)
		if tm.decide("ada", alert).Verdict != domain.Hold {
			continue
		}
		tried++
		tm.allRate(likeMinded[1:], alert, domain.Up)
		scorer := tm.scorer(alert)
		out, err := scorer.Reconsider(scorer.Read(), *tm.reader("ada"), tm.now)
		if err != nil || out.Verdict != domain.Deliver {
			t.Errorf("%v: %s", err, out.Reason.Text)
		}
	}
	if tried == 0 {
		t.Error("nothing was held")
	}
}
