package taste

import (
	"fmt"
	"testing"
)

func TestAFloodDoesNotMakeAllOtherAlertsAlike(t *testing.T) {
	w := newWorld(t)
	var flood []Entry
	for i := range 280 {
		flood = append(flood, Entry{Document: w.document("news", fmt.Sprint("nightly build passed ", i)), InStream: true})
	}
	r := w.fit(nil, w.examples(30, "science"), flood, w.alerts(15, "sport"), w.alerts(3, "science"))
	wanted, other := w.document("news", w.title("science")), w.document("news", w.title("sport"))
	if lead := Score(r.Taste, wanted).Likeness - Score(r.Taste, other).Likeness; lead < 1 {
		t.Errorf("the examples' subject leads another by %v", lead)
	}
}
