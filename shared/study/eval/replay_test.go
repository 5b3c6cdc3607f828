package eval

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/wire"
)

var update = flag.Bool("update", false, "rewrite the golden report")

// sample is an invented log of three readers, two of whom share a taste.
func sample(t *testing.T) []Entry {
	file, err := os.Open("testdata/sample.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	log, err := ReadLog(file)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func replay(t *testing.T, log []Entry, options Options) []Scored {
	scored, err := Replay(t.Context(), log, options)
	if err != nil {
		t.Fatal(err)
	}
	return scored
}

// firstChange flips the chosen ratings, and returns the first line whose scores change, or -1.
func firstChange(t *testing.T, options Options, flip func(line int, s Scored) bool) int {
	log := sample(t)
	before := replay(t, log, options)
	for i := range log {
		if flip(i, before[i]) {
			log[i].Rating, log[i].Feedback = -log[i].Rating, wire.Feedback{}
		}
	}
	for i, after := range replay(t, log, options) {
		if after.LogOdds != before[i].LogOdds || after.Delivered != before[i].Delivered {
			return i
		}
	}
	return -1
}

func TestGoldenReport(t *testing.T) {
	log, options := sample(t), DefaultOptions()
	scored := replay(t, log, options)
	report := Measure(scored, options)
	var err error
	if report.Ablation, err = Ablate(t.Context(), log, scored, options); err != nil {
		t.Fatal(err)
	}
	const golden = "testdata/sample.golden"
	if *update {
		if err := os.WriteFile(golden, []byte(report.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || report.String() != string(want) {
		t.Errorf("the report is not %s (%v); if that is meant, run with -update:\n%s", golden, err, report)
	}
}

func TestNoScoreSeesItsOwnRatingOrALaterOne(t *testing.T) {
	if got := firstChange(t, DefaultOptions(), func(line int, _ Scored) bool { return line >= 100 }); got != 101 {
		t.Errorf("flipping from line 100 on first changed line %d", got)
	}
}

func TestDelayHidesARatingForThatLong(t *testing.T) {
	log, options := sample(t), DefaultOptions()
	options.Delay = 12 * time.Hour
	want := slices.IndexFunc(log, func(e Entry) bool { return e.Time.Sub(log[100].Time) >= options.Delay })
	if got := firstChange(t, options, func(line int, _ Scored) bool { return line == 100 }); got != want {
		t.Errorf("flipping line 100 first changed line %d, want %d", got, want)
	}
}

func TestWhatIsHeldTeachesOnlyInAnOpenLoop(t *testing.T) {
	options, held := DefaultOptions(), func(_ int, s Scored) bool { return !s.Delivered }
	open := firstChange(t, options, held)
	options.ClosedLoop = true
	if closed := firstChange(t, options, held); open < 0 || closed >= 0 {
		t.Errorf("flipping what was held first changed line %d in an open loop, and %d in a closed one", open, closed)
	}
	if got := Measure(replay(t, sample(t), options), options).Held; got.Missed > 0.05 || got.NoiseCut < 0.15 {
		t.Errorf("the closed loop held %+v", got)
	}
}

func TestUnratedDeliveriesTeachNothing(t *testing.T) {
	options := DefaultOptions()
	options.RatedShare = 0
	if got := firstChange(t, options, func(int, Scored) bool { return true }); got >= 0 {
		t.Errorf("line %d changed", got)
	}
}

func TestAlertsOfTwoSourcesMayShareAnID(t *testing.T) {
	log := sample(t)[:2]
	log[1].Alert.Source = "other"
	if peers := filter.Evidence(&replay(t, log, DefaultOptions())[1].Assessment)[slices.Index(filter.Forms(), "peers")]; !math.IsNaN(peers) {
		t.Errorf("a teammate's rating of another alert was heard: %v", peers)
	}
}

func TestMeasuresByHand(t *testing.T) {
	var scored []Scored
	add := func(user string, rating domain.Thumb, logOdds ...float64) {
		for _, l := range logOdds {
			scored = append(scored, Scored{Entry: &Entry{User: user, Rating: rating}, Outcome: filter.Outcome{LogOdds: [4]float64{l, l, l, l}}, Delivered: l > -2})
		}
	}
	add("ada", domain.Up, 2, -1)
	add("ada", domain.Down, -1, -3) // of 4 pairs, 3 are in order and 1 is tied
	add("bo", domain.Up, 1)
	add("bo", domain.Down, 3) // the only pair is out of order
	add("cy", domain.Up, 4)   // no pairs
	report := Measure(scored, DefaultOptions())
	got := report.combined()
	if got.Confusion != (Confusion{3, 1, 1, 2}) || got.Accuracy != 5.0/7 || *got.UserAUC != 3.5/6 || math.Abs(*got.AUC-8.5/12) > 1e-12 || report.Held != (Tradeoff{0, 1.0 / 3}) {
		t.Errorf("got\n%s", report)
	}
	var scores strings.Builder
	scored[3].LogOdds = [4]float64{}
	if err := WriteScores(&scores, scored[3:4]); err != nil || scores.String() != `{"nb":0.5,"pnb":0.5,"cnb":0.5,"feedme":0.5,"delivered":false}`+"\n" {
		t.Errorf("scores: %s, %v", &scores, err)
	}
}
