package filter

import (
	"testing"

	"feedme/shared/domain"
)

func TestOnlyTeammatesWhoSpeakAgainstAnAlertLessenADoubt(t *testing.T) {
	tm := firstDay(t)
	liked := tm.ratings["ada"][0]
	for _, r := range tm.ratings["ada"] {
		if r.Thumb == domain.Up {
			liked = r
		}
	}
	nearALike := tm.encoded(Parse(tm.alert(liked.Alert.Title)))[0]
	for name, c := range map[string]struct {
		peers          int
		evidence, want float64
	}{
		"no teammate":  {0, absent, 0},
		"four for":     {4, 1, 0},
		"four against": {4, -1, 0.5},
	} {
		e := noEvidence()
		e[formPeers] = c.evidence
		assessment := domain.Assessment{Evidence: e.pack(), Peers: c.peers}
		near(t, name, BudgetShare(tm.reader("ada").Model, nearALike, &assessment), c.want, 1e-9)
	}
}
