package chart

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"

	"feedme/shared/study/eval"
)

// Tradeoff draws what each judge would cut and miss as the budget rises.
func Tradeoff(w io.Writer, report eval.Report) error {
	title := fmt.Sprintf("Miss budgets from 1%% to 50%%, on %d ratings", report.Ratings)
	p := newPlot(title, "Liked alerts missed (%)", "Noise cut (%)")
	widest := 1.0
	for i, model := range report.Models[1:] { // the first is the constant baseline
		points := plotter.XYs{{}}
		for _, at := range model.Curve {
			points = append(points, plotter.XY{X: 100 * at.Missed, Y: 100 * at.NoiseCut})
			widest = max(widest, 100*at.Missed)
		}
		if err := addSeries(p, i, model.Name, points); err != nil {
			return err
		}
	}
	chance := plotter.NewFunction(func(x float64) float64 { return x })
	chance.Color = color.Gray{128}
	chance.Dashes = plotutil.Dashes(1)
	p.Add(chance)
	p.Legend.Add("holding at random", chance)
	p.X.Max = widest * 1.05
	p.Y.Max = min(100, max(p.Y.Max*1.1, 10))
	return writeSVG(w, p)
}
