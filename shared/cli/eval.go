package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"feedme/shared/domain"
	"feedme/shared/study/chart"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

type evalCommand struct {
	meaningFlag
	Log        string        `arg:"" help:"A rating log: JSON Lines, gzipped or not, or - for standard input."`
	JSON       bool          `help:"Print the report as JSON."`
	Scores     string        `placeholder:"FILE" help:"Write every judge's probability of a like, a line for each rating."`
	Plot       string        `placeholder:"FILE" help:"Draw noise cut against missed, as SVG."`
	Ablation   bool          `help:"Replay again without each form of evidence."`
	Delay      time.Duration `placeholder:"1h" help:"Make a rating known only this long after its alert."`
	ClosedLoop bool          `help:"Learn only from what the filter delivers."`
	RatedShare float64       `default:"1" help:"The share of deliveries that is rated."`
	MissBudget float64       `default:"0.05" help:"The share of wanted alerts that may be held."`
	Judge      domain.Judge  `default:"feedme" enum:"feedme,nb,pnb,cnb" help:"The model that decides: ${enum}."`
	Seed       uint64        `default:"1" help:"Varies the spot checks, and which deliveries are rated."`
}

func (c *evalCommand) Validate() error {
	switch {
	case !(c.MissBudget >= 0 && c.MissBudget <= 0.5):
		return errors.New("--miss-budget is a share from 0 to 0.5, such as 0.05 for 5%")
	case !(c.RatedShare >= 0 && c.RatedShare <= 1):
		return errors.New("--rated-share is a share from 0 to 1, such as 0.1 for 10%")
	case c.Delay < 0:
		return errors.New("--delay cannot be negative")
	}
	return spareLog(c.Log, c.Scores, c.Plot)
}

func (c *evalCommand) Run(ctx context.Context, con *console) error {
	log, err := readRatingLog(ctx, c.Log, con)
	if err != nil {
		return err
	}
	options := eval.Options{
		Delay:      c.Delay,
		ClosedLoop: c.ClosedLoop,
		RatedShare: c.RatedShare,
		MissBudget: c.MissBudget,
		Judge:      c.Judge,
		Seed:       c.Seed,
	}
	options.Meaning, err = c.forStudy(ctx, con)
	if err != nil {
		return err
	}
	scored, err := eval.Replay(ctx, log, options)
	if err != nil {
		return err
	}
	if err := writeResult(c.Scores, func(w io.Writer) error { return eval.WriteScores(w, scored) }); err != nil {
		return err
	}
	report := eval.Measure(scored, options)
	if c.Ablation {
		report.Ablation, err = eval.Ablate(ctx, log, scored, options)
		if err != nil {
			return err
		}
	}
	if err := writeResult(c.Plot, func(w io.Writer) error { return chart.Tradeoff(w, report) }); err != nil {
		return err
	}
	return printStudy(con, report, c.JSON)
}

func readRatingLog(ctx context.Context, path string, con *console) ([]wire.Entry, error) {
	if path == "-" {
		return await(ctx, func() ([]wire.Entry, error) { return eval.ReadLog(con.in) })
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	log, err := eval.ReadLog(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

// spareLog refuses to write a result over the log that it came from.
func spareLog(log string, results ...string) error {
	input, _ := os.Stat(log)
	for _, path := range results {
		if output, err := os.Stat(path); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("%s is the log itself; name another file to write", path)
		}
	}
	return nil
}

// writeResult writes a file, if one was asked for.
func writeResult(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func printStudy(con *console, study fmt.Stringer, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Fprint(con.out, study)
		return err
	}
	encoder := json.NewEncoder(con.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(study)
}
