package filter

import (
	"math"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/tally"
)

func TestEquation1ByHand(t *testing.T) {
	tm := newTeam(t)
	tm.Model = domain.TeamModel{Alpha: 2, Beta: 8}
	tm.Tallies = domain.Tallies{
		tally.Totals: {"u": 10, "d": 30, "adau": 6, "adad": 10},
		"word:rain":  {"u": 6, "d": 1, "adad": 1},
		"word:snow":  {"d": 18, "adad": 5},
	}
	// Nobody has rated hail or the source, so they are skipped.
	out := tm.decide("ada", tm.alert("rain snow hail"))

	// Equation 2 gives rain 8/20 and 3/40, and snow 2/20 and 20/40. The background odds are 11 to 31.
	nb := 11.0 / 31 * (0.4 / 0.075) * (0.1 / 0.5)
	// Equation 4 gives rain 4/16 and 1.75/20, and snow 1/16 and 10/20. Ada's odds start from two ratings like the team's.
	pnb := (6 + 22.0/42) / (10 + 62.0/42) * (0.25 / 0.0875) * (0.0625 / 0.5)
	near(t, "NB", float64(out.Assessment.Scores[0]), nb/(1+nb), 1e-6)
	near(t, "PNB", float64(out.Assessment.Scores[1]), pnb/(1+pnb), 1e-6)
	near(t, "CNB without an SVM", out.LogOdds[2], math.Log(pnb), 1e-9)
}

func TestOpinionsAreEachMembersPNB(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 5)
	for range 4 {
		tm.rate("bo", tm.alert("postgres derby"), domain.Down)
	}
	alert := tm.alert("postgres index derby")
	opinions := tm.scorer(alert).Read().Opinions
	if len(opinions) != 2 {
		t.Fatalf("opinions: %v", opinions)
	}
	for member, opinion := range opinions {
		near(t, member, float64(opinion), 127*(2*logistic.Sigmoid(tm.decide(member, alert).LogOdds[1])-1), 0.5)
	}
}

// row has the members of the paper's Table 1 rate an alert. Jim and Martha agree, and the Frans disagree.
func (tm *team) row(title string, thumb domain.Thumb, frans ...string) domain.Alert {
	alert := tm.alert(title)
	tm.rate("jim", alert, thumb)
	tm.rate("martha", alert, thumb)
	for _, fran := range frans {
		tm.rate(fran, alert, -thumb)
	}
	return alert
}

func TestTable1BillComesToDislikeZ(t *testing.T) {
	tm := newTeam(t)
	tm.encoder = meaning.None{} // the stand-in would find the letters alike by chance
	tm.rate("bill", tm.row("w", domain.Down, "fran"), domain.Down)
	tm.rate("bill", tm.row("x y", domain.Up, "fran"), domain.Up)
	tm.row("z", domain.Down, "fran")
	alert := tm.alert("z")
	z := tm.decide("bill", alert).LogOdds
	alert.Title = "q"
	for judge, unknown := range tm.decide("bill", alert).LogOdds {
		if z[judge] >= unknown || z[judge] >= 0 && judge != combinedJudge {
			t.Errorf("%s gives z %.3f and an unknown word %.3f", domain.Judges[judge], z[judge], unknown)
		}
	}
}

// Where Bill's camp is outvoted, only CNB can tell whom he sides with on a word that he never rated.
func TestTable1WithBillInTheMinority(t *testing.T) {
	tm, frans := newTeam(t), []string{"fran1", "fran2", "fran3"}
	tm.encoder = meaning.None{} // the papers' models read no meaning
	for round := range 16 {
		w, x := "w"+string(rune('a'+round)), "x"+string(rune('a'+round))
		for range 5 {
			tm.row(w, domain.Down, frans...)
			tm.row(x, domain.Up, frans...)
		}
		tm.rate("bill", tm.alert(w), domain.Down)
		tm.rate("bill", tm.alert(x), domain.Up)
	}
	for range 5 {
		tm.row("z", domain.Down, frans...)
	}
	if s := tm.decide("bill", tm.alert("z")).Assessment.Scores; s[0] < 0.5 || s[1] < 0.5 || s[2] > 0.4 {
		t.Errorf("NB, PNB and CNB give z %v; want only CNB against it", s[:3])
	}
}
