package checkin

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"feedme/shared/domain"
)

// aDay has 100 held alerts. The ten best scored are liked, and the last five are of a quiet feed.
func aDay(day int) (held []Held, liked map[string]bool) {
	liked = map[string]bool{}
	for i := range 100 {
		alert := Held{Alert: fmt.Sprint(day, "/", i), Source: "busy", Score: 0.01}
		if i < 10 {
			alert.Score = 0.2
			liked[alert.Alert] = true
		}
		if i >= 95 {
			alert.Source = "quiet"
		}
		held = append(held, alert)
	}
	return held, liked
}

func TestWeightsUndoTheDrawsFavours(t *testing.T) {
	var checkIns []domain.CheckIn
	ratings := map[string]domain.Rating{}
	var likes, quiet float64
	const days = 2000
	for day := range days {
		held, liked := aDay(day)
		checkIn := domain.CheckIn{Draws: Draw("ada", held, Size)}
		checkIns = append(checkIns, checkIn)
		for _, alert := range checkIn.Shown() {
			ratings[alert] = domain.Rating{Thumb: domain.Down}
			if liked[alert] {
				ratings[alert] = domain.Rating{Thumb: domain.Up}
				likes++
			}
			if slices.ContainsFunc(held[95:], func(h Held) bool { return h.Alert == alert }) {
				quiet++
			}
		}
	}
	sample := SampleOf(checkIns, ratings)
	var share float64
	for _, answer := range sample.Answers {
		if answer.Liked {
			share += answer.Weight / float64(len(sample.Answers))
		}
	}
	if len(sample.Answers) != days*Size || math.Abs(share-0.1) > 0.007 {
		t.Errorf("%d answers put the liked share at %.3f, and it is 0.1", len(sample.Answers), share)
	}
	if likes/(days*Size) < 0.2 || quiet/(days*Size) < 0.12 {
		t.Errorf("the draws had %.0f likes and %.0f of the quiet feed, little more than even ones", likes, quiet)
	}
}

func TestFewAlertsAreAllDrawnForCertain(t *testing.T) {
	got := Draw("ada", []Held{{Alert: "a"}, {Alert: "b"}}, Size)
	if len(got) != 2 || got[0].Chance != 1 || got[1].Chance != 1 || Draw("ada", nil, Size) != nil {
		t.Errorf("got %v", got)
	}
}

func checkInOf(alerts ...string) domain.CheckIn {
	var c domain.CheckIn
	for _, alert := range alerts {
		c.Draws = append(c.Draws, domain.Draw{Alert: alert, Chance: 0.1})
	}
	return c
}

func TestACheckInCountsWholeOrNotAtAll(t *testing.T) {
	foundBefore := checkInOf("found", "g")
	foundBefore.Draws[0].Rated = true
	checkIns := []domain.CheckIn{checkInOf("a", "b"), checkInOf("a", "b"), checkInOf("c", "d"), checkInOf("opened", "f"), foundBefore}
	got := SampleOf(checkIns, map[string]domain.Rating{
		"a": {Thumb: domain.Up}, "found": {Thumb: domain.Up}, "opened": {Thumb: domain.Up, Implicit: true},
	})
	if !slices.Equal(got.Answers, []Answer{{Weight: 1, Liked: true}, {Weight: 1}}) || math.Abs(got.Answered-0.25) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}

func TestTheGapGrowsOnlyWithARunOfIgnoredCheckIns(t *testing.T) {
	ratings := map[string]domain.Rating{"answered": {Thumb: domain.Down}}
	for ignored, want := range []int{1, 1, 1, 2, 4, 7, 14, 14} {
		latest := append(slices.Repeat([]domain.CheckIn{checkInOf("ignored")}, ignored), checkInOf("answered"), checkInOf("ignored"))
		if got := Gap(latest, ratings); got != want {
			t.Errorf("after %d ignored the gap is %d days, want %d", ignored, got, want)
		}
	}
}

func TestRatedAlertsTakeNoPlaceAndKeepTheirWeight(t *testing.T) {
	var standFor float64
	const days = 1000
	for day := range days {
		held, _ := aDay(day)
		for i := range 40 {
			held[i].Rated = true
		}
		checkIn := domain.CheckIn{Draws: Draw("ada", held, Size)}
		if len(checkIn.Shown()) != Size {
			t.Fatalf("it shows %v", checkIn.Shown())
		}
		for _, draw := range checkIn.Draws {
			if draw.Rated {
				standFor += 1 / float64(draw.Chance) / days
			}
		}
	}
	if math.Abs(standFor-40) > 3 {
		t.Errorf("the rated draws stand for %.1f alerts a day, and there are 40", standFor)
	}
}
