package analyze

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

// story makes a log in which relevant and novel cause likes, which causes the time on page. Clicks
// are noise, and a fifth of the answers to novel are missing.
func story(n int) []eval.Entry {
	chance, log := rand.New(rand.NewPCG(1, 1)), make([]eval.Entry, n)
	for i := range log {
		relevant, novel := chance.NormFloat64(), chance.NormFloat64()
		likes := 0.6*relevant + 0.6*novel + math.Sqrt(0.28)*chance.NormFloat64()
		values := map[string]float64{
			domain.Likes: 3 + likes, domain.Relevant: 3 + relevant, domain.Novel: 3 + novel,
			domain.TimeOnPage: 9000 + 1000*(likes+chance.NormFloat64()), "clicks": chance.Float64(),
		}
		if i%5 == 0 {
			delete(values, domain.Novel)
		}
		log[i] = eval.Entry{
			Time: time.Unix(int64(i)*3600, 0), User: "ada", Rating: domain.Thumb(math.Copysign(1, likes)), Feedback: wire.Feedback{Values: values},
			Alert: wire.LoggedAlert{Alert: domain.Alert{ID: fmt.Sprint(i), Source: fmt.Sprint("s", i%3)}},
		}
	}
	return log
}

func study(t *testing.T, log []eval.Entry) *Study {
	s, err := Run(t.Context(), log, eval.DefaultOptions())
	if err == nil {
		_, err = json.Marshal(s) // which refuses NaN
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStudiesRecoverAKnownStory(t *testing.T) {
	s := study(t, story(1500))
	novel := s.Evidence[slices.IndexFunc(s.Evidence, func(e Summary) bool { return e.Name == domain.Novel })]
	if math.Abs(novel.Mean-3) > 0.1 || math.Abs(novel.Spread-1) > 0.1 || math.Abs(novel.Missing-0.2) > 1e-9 || math.Abs(novel.Correlation.R-0.6) > 0.05 {
		t.Errorf("novel: %+v", novel)
	}
	var links []string
	for _, l := range s.Graph.Links {
		if l.From == 0 || l.To == 0 {
			links = append(links, s.Graph.Nodes[l.From].Name+string(l.Kind)+s.Graph.Nodes[l.To].Name)
		}
	}
	if want := []string{"likes->time_on_page_ms", "relevant->likes", "novel->likes"}; !slices.Equal(links, want) {
		t.Errorf("the links of likes are %v, want %v", links, want)
	}
	// Before reading nothing is known. Time on page explains half the variance, and all the evidence about three quarters.
	want := map[string]float64{"other scores": 0, "actions": math.Sqrt(0.5), "explicit": 0.86}
	for _, c := range s.Comparison {
		for _, m := range c.Models {
			got := cmp.Or(m.Correlation, &Correlation{}) // GM_causal rightly links no score to likes, so predicts a constant
			if r, ok := want[c.Adds]; ok && math.Abs(got.R-r) > 0.1 {
				t.Errorf("%s with %s: %v, want %.2f", m.Model, c.Adds, m.Correlation, r)
			}
		}
	}
	if last := s.Comparison[len(s.Comparison)-1]; last.Adds != "explicit" {
		t.Errorf("the last condition adds %s", last.Adds)
	}
}

func TestPredictiveStrengthByHand(t *testing.T) {
	log := story(30)
	for i := range log {
		// One source is always liked, one never, and one in 6 of 10: (1 + 1 + 0.2) / 3.
		if log[i].Rating = domain.Down; i%3 == 0 || i%3 == 2 && i < 18 {
			log[i].Rating = domain.Up
		}
	}
	got := study(t, log).Strengths
	if len(got) != 2 || got[0].Attribute != "alert" || math.Abs(got[0].Shuffled-1) > 1e-9 || math.Abs(got[1].Strength-2.2/3) > 1e-9 || got[1].Shuffled > 0.4 {
		t.Errorf("%+v", got)
	}
}

func TestCorrelationInterval(t *testing.T) {
	// Fisher's interval for 0.6 on 12 pairs is tanh(ln 2 ± 1.96/3).
	a, b := slices.Repeat([]float64{1, 1, -1, -1}, 3), slices.Repeat([]float64{7, -1, 1, -7}, 3)
	if got := correlate(append(a, math.NaN()), append(b, 9)).String(); got != "0.600 (0.04 to 0.87)" {
		t.Error(got)
	}
	if got := correlate(a, make([]float64, len(a))); got != nil {
		t.Errorf("a constant has %v", got)
	}
}

func TestAwkwardFeedback(t *testing.T) {
	log := story(60)
	for i := range log {
		values := map[string]float64{"constant": 1, "twin": float64(i), "twin\x1b[2J": float64(i), "huge": 1e308 * float64(i%3-1), fmt.Sprint("rare", i): 1}
		log[i].Feedback.Values = values
	}
	if s := study(t, log); s.Target != "thumb" || strings.Contains(s.String(), "\x1b") {
		t.Errorf("%q", s)
	}
}

func TestRefusesALogWithNothingToStudy(t *testing.T) {
	agreeable := story(60)
	for i := range agreeable {
		agreeable[i].Rating, agreeable[i].Feedback = domain.Up, wire.Feedback{}
	}
	for want, log := range map[string][]eval.Entry{"at least 30 ratings": story(29), "the same thumb": agreeable} {
		if _, err := Run(t.Context(), log, eval.DefaultOptions()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
