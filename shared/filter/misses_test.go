package filter

import (
	"fmt"
	"slices"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
)

// missesOf has a stream of 90 held alerts, 10 spot checks and 200 that passed, of which the model expects 40 likes.
func missesOf(ratings ...[]domain.Rating) Misses { return missesWith(checkin.Sample{}, ratings...) }

func missesWith(checkIns checkin.Sample, ratings ...[]domain.Rating) Misses {
	var stream []domain.Decision
	for i := range 300 {
		d := domain.Decision{Alert: fmt.Sprint(i), Verdict: domain.Deliver, Assessment: &domain.Assessment{}}
		switch {
		case i < 90:
			d.Verdict = domain.Hold
		case i < 100:
			d.Reason.By = domain.BySpotCheck
		default:
			d.Assessment.Scores[combinedJudge] = 0.2
		}
		stream = append(stream, d)
	}
	return MeasureMisses(slices.Concat(ratings...), stream, checkIns)
}

func sampledRatings(n int, thumb domain.Thumb, chance float32) []domain.Rating {
	return slices.Repeat([]domain.Rating{{Thumb: thumb, Sampled: true, Assessment: &domain.Assessment{Chance: chance}}}, n)
}

func TestMissesAreNotStatedWhileSpotChecksGoUnrated(t *testing.T) {
	opened := sampledRatings(5, domain.Up, SpotChecks)
	for i := range opened {
		opened[i].Implicit = true
	}
	got := missesOf(sampledRatings(300, domain.Up, 1), sampledRatings(9, domain.Down, SpotChecks), opened)
	if got.Estimate != nil || got.SpotChecks.Total() != 9 {
		t.Errorf("got %+v", got)
	}
}

func TestMissRateByHand(t *testing.T) {
	// One spot check in ten is liked. The user rates only the best of what passes, and likes it all, which must
	// not swell the 40 likes that passed.
	const share = 1.5 / 11
	got := missesOf(
		sampledRatings(100, domain.Up, 1),
		sampledRatings(1, domain.Up, SpotChecks),
		sampledRatings(9, domain.Down, SpotChecks),
	).Estimate
	near(t, "rate", got.Rate, 90*share/(100*share+40), 1e-6)
	// The exact interval on 1 of 10 is 0.00253 to 0.445.
	near(t, "low", got.Low, 0.228/(0.253+40), 1e-4)
	near(t, "high", got.High, 40.05/(44.5+40), 1e-3)
}

func TestKnownMissesAreNeverStatedAsNone(t *testing.T) {
	var found []domain.Rating
	for i := range 10 {
		held := &domain.Assessment{Chance: SpotChecks}
		found = append(found, domain.Rating{Alert: domain.Alert{ID: fmt.Sprint(i)}, Thumb: domain.Up, Assessment: held})
	}
	got := missesOf(found, sampledRatings(10, domain.Down, SpotChecks))
	if got.HeldAndLiked != 10 {
		t.Errorf("%d held alerts were liked", got.HeldAndLiked)
	}
	near(t, "rate", got.Estimate.Rate, 10.0/(10+10*0.5/11+40), 1e-6)
}

func TestNoSingleFigureIsGivenWhileTheIntervalIsWide(t *testing.T) {
	few := missesOf(sampledRatings(12, domain.Down, SpotChecks))
	if few.Measured() != nil || few.Estimate.High < 0.3 {
		t.Errorf("twelve dislikes gave %+v", few.Estimate)
	}
	many := missesOf(sampledRatings(60, domain.Down, SpotChecks)).Measured()
	if many == nil || many.Rate == 0 || many.High > maxMeasuredWidth {
		t.Errorf("sixty dislikes gave %+v", many)
	}
}

func TestAnUnevenDrawIsWeighedBack(t *testing.T) {
	// Half of the alerts, of which 40% are liked, were drawn four times as often as the half that nobody likes.
	share, low, high := pooled(domain.Count{}, slices.Concat(answersOf(160, 240, 0.625), answersOf(0, 100, 2.5)), 1).likedShare()
	near(t, "the share", share, 0.2, 0.002)
	near(t, "the interval's width, which is that of 320 even draws", high-low, 0.09, 0.003)
}

func answersOf(liked, notLiked int, weight float64) []checkin.Answer {
	return slices.Concat(
		slices.Repeat([]checkin.Answer{{Weight: weight, Liked: true}}, liked),
		slices.Repeat([]checkin.Answer{{Weight: weight}}, notLiked),
	)
}

func TestCheckInsMeasureAsSpotChecksDo(t *testing.T) {
	want := missesOf(sampledRatings(1, domain.Up, SpotChecks), sampledRatings(99, domain.Down, SpotChecks)).Estimate
	got := missesWith(checkin.Sample{Answers: answersOf(1, 59, 1), Answered: 1}, sampledRatings(40, domain.Down, SpotChecks))
	if *got.Estimate != *want || got.Answers() != 100 {
		t.Errorf("got %+v from %d answers, want %+v", got.Estimate, got.Answers(), want)
	}
}

func TestSomeoneWhoOnlyLikesGetsAWideRangeAndNoFigure(t *testing.T) {
	// One held alert in fifty is liked, so one check-in in ten has a like, and only those are answered.
	const truth = 90 * 0.02 / (100*0.02 + 40)
	got := missesWith(checkin.Sample{Answers: answersOf(6, 24, 1), Answered: 0.1}, sampledRatings(30, domain.Up, SpotChecks))
	if got.Measured() != nil || got.Estimate.Low > truth || got.Estimate.High < truth || got.SpotChecks.Total() > 0 {
		t.Errorf("got %+v, %+v", got, got.Estimate)
	}
}
