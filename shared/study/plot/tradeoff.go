package cli

import (
	"fmt"
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"feedme/shared/study/eval"
)

// plotColors can be told apart with any kind of colour blindness (Okabe and Ito's palette).
var plotColors = []color.Color{
	color.RGBA{230, 159, 0, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{204, 121, 167, 255}, color.RGBA{0, 114, 178, 255},
}

// plotTradeoff draws what each judge would cut and miss as the budget rises.
func plotTradeoff(w io.Writer, report eval.Report) error {
	p := newPlot(fmt.Sprintf("Miss budgets from 1%% to 50%%, on %d ratings", report.Ratings), "Liked alerts missed (%)", "Noise cut (%)")
	widest := 1.0
	for i, model := range report.Models[1:] {
		points := plotter.XYs{{}}
		for _, at := range model.Curve {
			points, widest = append(points, plotter.XY{X: 100 * at.Missed, Y: 100 * at.NoiseCut}), max(widest, 100*at.Missed)
		}
		if err := addSeries(p, i, model.Name, points); err != nil {
			return err
		}
	}
	chance := plotter.NewFunction(func(x float64) float64 { return x })
	chance.Color, chance.Dashes = color.Gray{128}, plotutil.Dashes(1)
	p.Add(chance)
	p.Legend.Add("holding at random", chance)
	p.X.Max, p.Y.Max = widest*1.05, min(100, max(p.Y.Max*1.1, 10))
	return writeSVG(w, p)
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.Padding, p.Legend.Top, p.Legend.Left, p.Legend.XOffs = 8, true, true, 8
	p.Legend.Padding = 3
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	return p
}

func addSeries(p *plot.Plot, i int, name string, points plotter.XYs) error {
	line, marks, err := plotter.NewLinePoints(points)
	if err != nil {
		return err
	}
	line.Color, line.Width, marks.Color, marks.Shape = plotColors[i], 1.5, plotColors[i], plotutil.Shape(i)
	p.Add(line, marks)
	p.Legend.Add(name, line, marks)
	return nil
}

func writeSVG(w io.Writer, p *plot.Plot) error {
	svg, err := p.WriterTo(18*vg.Centimeter, 12*vg.Centimeter, "svg")
	if err == nil {
		_, err = svg.WriteTo(w)
	}
	return err
}
