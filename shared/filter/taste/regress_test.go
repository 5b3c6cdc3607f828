package taste

import (
	"math"
	"slices"
	"testing"

	"feedme/shared/domain"
)

// examples makes n examples on a subject. Like imported ones, they have no source.
func (w *world) examples(n int, subject string) []Entry {
	var entries []Entry
	for range n {
		entries = append(entries, Entry{Document: w.document("", w.title(subject)), Origin: domain.Imported})
	}
	return entries
}

func TestLikesTeachWithoutAnyDislike(t *testing.T) {
	w := newWorld(t)
	stream := w.alerts(20, subjects...)
	for what, likes := range map[string][]Entry{
		"examples": w.examples(10, "sport"),
		"thumbs":   rate(w.alerts(10, "sport"), about("sport")),
	} {
		r := w.fit(nil, likes, stream)
		if lead := w.logOdds(r, "sport") - w.logOdds(r, "cooking"); lead < 0.5 {
			t.Errorf("after ten %s, their subject leads another by %v", what, lead)
		}
	}
}

func TestHundredsOfExamplesDoNotDrownAStatedInterest(t *testing.T) {
	w := newWorld(t)
	stream, examples := w.alerts(20, subjects...), w.examples(200, "sport")
	stated := []Entry{{Document: w.document("", w.title("science")), Origin: domain.Stated}}
	r := w.fit(nil, examples, stated, stream)
	if lead := w.logOdds(r, "science") - w.logOdds(r, "cooking"); lead < 0.5 {
		t.Errorf("the stated subject leads another by %v", lead)
	}
}

func TestExamplesSayNothingOfSources(t *testing.T) {
	w := newWorld(t)
	busy, quiet := w.alerts(20, subjects...), w.alerts(2, subjects...)
	for i, entry := range quiet {
		quiet[i].Document = w.document("blog", entry.Title)
	}
	rated := rate(w.alerts(5, subjects...), about("sport"))
	model := w.fit(nil, rated, busy, quiet, w.examples(100, "sport")).Taste
	title := w.title("cooking")
	gap := Score(model, w.document("news", title)).Likeness - Score(model, w.document("blog", title)).Likeness
	if math.Abs(gap) > 0.01 {
		t.Errorf("one text scores %v more from the busier source", gap)
	}
}

func TestThumbsThatTheTextDoesNotExplainAreFollowedLoosely(t *testing.T) {
	w := newWorld(t)
	alerts, stream := w.alerts(25, subjects...), w.alerts(20, subjects...)
	bySubject := rate(alerts, about("sport", "science"))
	byChance := rate(alerts, func(Entry) bool { return w.chance.IntN(2) == 0 })
	noise := func(rated []Entry) float64 { return w.fit(nil, slices.Clone(rated), stream).regression.noise }
	if firm, loose := noise(bySubject), noise(byChance); firm >= thumbNoise || loose <= thumbNoise {
		t.Errorf("the noise is %v for a taste by subject, and %v for one by chance", firm, loose)
	}
}
