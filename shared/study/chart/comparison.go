package chart

import (
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"feedme/shared/study/analyze"
)

// Comparison draws each model's correlation and its interval, as Zhang and Callan's Figure 7 does.
func Comparison(w io.Writer, study *analyze.Study) error {
	const title = "Trained on the first two thirds, tested on the rest"
	p := newPlot(title, "Evidence given", "Correlation with "+study.Target)
	for m, model := range analyze.Models {
		var bars struct {
			plotter.XYs
			plotter.YErrors
		}
		for x, condition := range study.Comparison {
			if c := condition.Models[m].Correlation; c != nil {
				bars.XYs = append(bars.XYs, plotter.XY{X: float64(x) + 0.05*(float64(m)-1.5), Y: c.R})
				bars.YErrors = append(bars.YErrors, struct{ Low, High float64 }{c.R - c.Low, c.High - c.R})
			}
		}
		if len(bars.XYs) == 0 {
			continue
		}
		intervals, err := plotter.NewYErrorBars(bars)
		if err != nil {
			return err
		}
		intervals.Color = colors[m]
		p.Add(intervals)
		if err := addSeries(p, m, model, bars.XYs); err != nil {
			return err
		}
	}
	var ticks plot.ConstantTicks
	for x, condition := range study.Comparison {
		ticks = append(ticks, plot.Tick{Value: float64(x), Label: "+ " + condition.Adds})
	}
	p.X.Tick.Marker = ticks
	p.X.Min = -0.3
	p.X.Max = float64(len(ticks)) - 0.7
	p.Y.Min = min(0, p.Y.Min)
	p.Y.Max = 1
	return writeSVG(w, p)
}
