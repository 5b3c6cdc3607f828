package taste

import (
	"slices"
	"testing"
)

// sheltered is how many of fifty new alerts on a subject are sheltered.
func (w *world) sheltered(r *Result, subject string) int {
	count := 0
	for range 50 {
		if StandingOf(r.Taste, w.document("news", w.title(subject))).Sheltered {
			count++
		}
	}
	return count
}

func TestOneLikeSheltersASubjectThatWasNeverDisliked(t *testing.T) {
	w := newWorld(t)
	rest := rate(w.alerts(8, "sport", "cooking", "politics"), about("sport"))
	r := w.fit(nil, rate(w.alerts(1, "science"), about("science")), rest, w.alerts(20, subjects...))
	if liked, disliked := w.sheltered(r, "science"), w.sheltered(r, "cooking"); liked < 20 || disliked > 0 {
		t.Errorf("of fifty, %d are sheltered on the liked subject and %d on a disliked one", liked, disliked)
	}
}

func TestAMissOutweighsOlderDislikesForAWhile(t *testing.T) {
	w := newWorld(t)
	earlier, stream := rate(w.alerts(5, subjects...), about("sport")), w.alerts(20, subjects...)
	like := rate(w.alerts(1, "science"), about("science"))
	miss := slices.Clone(like)
	miss[0].Missed = true
	since := rate(w.alerts(missLasts-10, "sport"), about("sport"))

	afterLike := w.sheltered(w.fit(nil, like, earlier, stream), "science")
	afterMiss := w.sheltered(w.fit(nil, miss, earlier, stream), "science")
	longAfter := w.sheltered(w.fit(nil, since, earlier[:10], miss, earlier[10:], stream), "science")
	if afterLike > 15 || afterMiss < 25 || longAfter > 15 {
		t.Errorf("of fifty, %d are sheltered after a like, %d after a miss, and %d long after it", afterLike, afterMiss, longAfter)
	}
}

func TestNothingIsShelteredWithoutAVector(t *testing.T) {
	w := newWorld(t)
	rated := rate(w.alerts(5, subjects...), about("sport"))
	model := w.fit(nil, rated, w.alerts(20, subjects...)).Taste
	liked := rated[0].Document
	if !StandingOf(model, liked).Sheltered || StandingOf(model, NewDocument(liked.set, nil)).Sheltered {
		t.Error("a liked text should be sheltered with its vector, and only so")
	}
}
