package cli

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"feedme/shared/filter/learn/causal"
	"feedme/shared/study/analyze"
)

// plotComparison draws each model's correlation and its interval, as Zhang and Callan's Figure 7 does.
func plotComparison(w io.Writer, study *analyze.Study) error {
	p := newPlot("Trained on the first two thirds, tested on the rest", "Evidence given", "Correlation with "+study.Target)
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
		intervals.Color = plotColors[m]
		p.Add(intervals)
		if err := addSeries(p, m, model, bars.XYs); err != nil {
			return err
		}
	}
	var ticks plot.ConstantTicks
	for x, condition := range study.Comparison {
		ticks = append(ticks, plot.Tick{Value: float64(x), Label: "+ " + condition.Adds})
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = ticks, -0.3, float64(len(ticks))-0.7, min(0, p.Y.Min), 1
	return writeSVG(w, p)
}

const (
	graphRadius vg.Length = 210
	graphMargin vg.Length = 130
	graphDot    vg.Length = 5
)

var tierColors = append(slices.Clone(plotColors), color.Gray{110})

// drawGraph sets the variables on a circle, clockwise by tier, where no link can pass through a node.
func drawGraph(w io.Writer, g analyze.Graph) error {
	side := 2 * (graphRadius + graphMargin)
	svg := vgsvg.New(side, side)
	c := draw.New(svg)
	c.SetColor(color.White)
	c.Fill(c.Path())
	style := draw.TextStyle{Color: color.Black, Font: font.From(plot.DefaultFont, 13), Handler: plot.DefaultTextHandler, YAlign: draw.YCenter}
	mark := func(at vg.Point, tier analyze.Tier) {
		c.DrawGlyph(draw.GlyphStyle{Color: tierColors[tier-1], Radius: graphDot, Shape: draw.CircleGlyph{}}, at)
	}
	places, placed := make([]vg.Point, len(g.Nodes)), 0.5
	for tier := analyze.Background; tier <= analyze.Actions; tier++ {
		key := vg.Point{X: 16, Y: side - 18*vg.Length(tier)}
		mark(key, tier)
		c.FillText(style, key.Add(vg.Point{X: 10}), tier.String())
		for i, node := range g.Nodes {
			if node.Tier != tier {
				continue
			}
			angle, label := math.Pi/2-2*math.Pi*placed/float64(len(g.Nodes)), style
			if label.Rotation = angle; math.Cos(angle) < 0 {
				label.Rotation, label.XAlign = angle+math.Pi, draw.XRight
			}
			places[i], placed = toward(c.Center(), angle, graphRadius), placed+1
			mark(places[i], tier)
			c.FillText(label, toward(places[i], angle, 2*graphDot), node.Name)
		}
	}
	for _, link := range g.Links {
		line := draw.LineStyle{Color: color.Gray{150}, Width: 0.7}
		if g.Nodes[link.From].Tier == analyze.Liking || g.Nodes[link.To].Tier == analyze.Liking {
			line = draw.LineStyle{Color: tierColors[analyze.Liking-1], Width: 1.6}
		}
		drawLink(c, line, places[link.From], places[link.To], link.Kind)
	}
	_, err := svg.WriteTo(w)
	return err
}

func drawLink(c draw.Canvas, line draw.LineStyle, from, to vg.Point, kind causal.Kind) {
	angle := math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X))
	from, to = toward(from, angle, graphDot+1), toward(to, angle, -graphDot-1)
	c.StrokeLine2(line, from.X, from.Y, to.X, to.Y)
	head := func(tip vg.Point, back float64) {
		c.FillPolygon(line.Color, []vg.Point{tip, toward(tip, back+0.25, 11), toward(tip, back-0.25, 11)})
	}
	if kind != causal.Undecided {
		head(to, angle+math.Pi)
	}
	if kind == causal.Confounded {
		head(from, angle)
	}
}

func toward(from vg.Point, angle float64, distance vg.Length) vg.Point {
	return from.Add(vg.Point{X: vg.Length(math.Cos(angle)), Y: vg.Length(math.Sin(angle))}.Scale(distance))
}
