package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"feedme/shared/study/analyze"
	"feedme/shared/study/chart"
	"feedme/shared/study/eval"
)

type analyzeCommand struct {
	meaningFlag
	Log   string        `arg:"" help:"A rating log: JSON Lines, gzipped or not, or - for standard input."`
	JSON  bool          `help:"Print the studies as JSON."`
	Graph string        `placeholder:"FILE" help:"Draw the causal graph, as SVG."`
	Plot  string        `placeholder:"FILE" help:"Draw how the models compare as evidence is added, as SVG."`
	Delay time.Duration `placeholder:"1h" help:"Make a rating known only this long after its alert."`
}

func (c *analyzeCommand) Validate() error {
	if c.Delay < 0 {
		return errors.New("--delay cannot be negative")
	}
	return spareLog(c.Log, c.Graph, c.Plot)
}

func (c *analyzeCommand) Run(ctx context.Context, con *console) error {
	log, err := readRatingLog(ctx, c.Log, con)
	if err != nil {
		return err
	}
	options := eval.DefaultOptions()
	options.Delay = c.Delay
	options.Meaning, err = c.forStudy(ctx, con)
	if err != nil {
		return err
	}
	study, err := analyze.Run(ctx, log, options)
	if err != nil {
		return err
	}
	if err := writeResult(c.Graph, func(w io.Writer) error { return chart.Graph(w, study.Graph) }); err != nil {
		return err
	}
	if err := writeResult(c.Plot, func(w io.Writer) error { return chart.Comparison(w, study) }); err != nil {
		return err
	}
	return printStudy(con, study, c.JSON)
}
