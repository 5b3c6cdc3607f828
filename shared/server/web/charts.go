package web

import (
	"math"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Charts are SVG with percentages for coordinates, so that they stretch while their text does not.

// position is a percentage of a chart's width or height.
func position(share float64) float64 { return math.Round(min(max(share, 0), 1)*1e4) / 100 }

// bar is a factor drawn from the middle of its chart: to the right if it counted for the alert.
type bar struct {
	domain.Factor
	X, Width float64
}

// whyChart is the arithmetic behind a score.
type whyChart struct {
	Score, Threshold   float64
	ScoreX, ThresholdX float64
	Features, Evidence []bar
}

// Chart returns nil where the model was not asked.
func (r row) Chart() *whyChart {
	if r.Why == nil {
		return nil
	}
	longest := 0.5 // log odds; so that slight factors look slight
	for _, factors := range [][]domain.Factor{r.Why.Features, r.Why.Evidence} {
		for _, f := range factors {
			longest = max(longest, math.Abs(float64(f.Weight)))
		}
	}
	bars := func(factors []domain.Factor) (bars []bar) {
		for _, f := range factors {
			length := float64(f.Weight) / longest / 2
			bars = append(bars, bar{Factor: f, X: position(0.5 + min(length, 0)), Width: position(math.Abs(length))})
		}
		return bars
	}
	score := float64(*r.Score)
	threshold := float64(r.Why.Threshold)
	return &whyChart{
		Score:      score,
		Threshold:  threshold,
		ScoreX:     position(score),
		ThresholdX: position(threshold),
		Features:   bars(r.Why.Features),
		Evidence:   bars(r.Why.Evidence),
	}
}

// column is a day of the noise chart: what was delivered, and on top of it what was cut.
type column struct {
	wire.Day
	Label                                              string
	X, Width, DeliveredY, DeliveredSize, CutY, CutSize float64
}

// Cut is what did not interrupt the user.
func (c column) Cut() int64 { return c.Held + c.Duplicates }

type noiseChart struct {
	Columns []column
	// Busiest is the count at the top of the chart.
	Busiest    int64
	Cut, Total int64
	Share      float64
	From       string
}

func newNoiseChart(model wire.Model) noiseChart {
	chart := noiseChart{Cut: model.Held + model.Duplicates}
	chart.Total = chart.Cut + model.Delivered
	if chart.Total <= 0 {
		return chart
	}
	chart.Share = float64(chart.Cut) / float64(chart.Total)
	for _, day := range model.Days {
		chart.Busiest = max(chart.Busiest, day.Delivered+day.Held+day.Duplicates)
	}
	slot := 1 / float64(len(model.Days))
	for i, day := range model.Days {
		date, _ := time.Parse(time.DateOnly, day.Date) // the service wrote it so
		c := column{
			Day:   day,
			Label: date.Format("2 Jan"),
			X:     position((float64(i) + 0.14) * slot),
			Width: position(0.72 * slot),
		}
		delivered := float64(day.Delivered) / float64(chart.Busiest)
		cut := float64(c.Cut()) / float64(chart.Busiest)
		c.DeliveredY = position(1 - delivered)
		c.DeliveredSize = position(delivered)
		c.CutY = position(1 - delivered - cut)
		c.CutSize = position(cut)
		chart.Columns = append(chart.Columns, c)
	}
	chart.From = chart.Columns[0].Label
	return chart
}

// missChart sets the measured miss rate, with its interval, against the budget.
type missChart struct {
	wire.Misses
	// End is the share at the right edge.
	End                         float64
	RateX, LowX, HighX, BudgetX float64
}

func newMissChart(model wire.Model) *missChart {
	m := model.Misses
	if m == nil {
		return nil
	}
	end := min(1, math.Ceil(max(m.High, model.MissBudget)*10+0.2)/10)
	return &missChart{
		Misses:  *m,
		End:     end,
		RateX:   position(m.Rate / end),
		LowX:    position(m.Low / end),
		HighX:   position(m.High / end),
		BudgetX: position(model.MissBudget / end),
	}
}
