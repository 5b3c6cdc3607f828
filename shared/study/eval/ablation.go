package eval

import (
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"feedme/shared/filter"
)

// Ablation is how the combined judge did without one form of evidence.
type Ablation struct {
	Without string   `json:"without"`
	UserAUC *float64 `json:"user_auc"`
	LogLoss *float64 `json:"log_loss"`
}

// Ablate replays the log again without each form of evidence that the full replay had.
func Ablate(ctx context.Context, log []Entry, full []Scored, options Options) ([]Ablation, error) {
	var ablations []Ablation
	for i, form := range filter.Forms() {
		if slices.ContainsFunc(full, func(s Scored) bool { return !math.IsNaN(filter.Evidence(&s.Assessment)[i]) }) {
			ablations = append(ablations, Ablation{Without: form})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range ablations {
		group.Go(func() error {
			a, options := &ablations[i], options
			options.Without = a.Without
			scored, err := Replay(ctx, log, options)
			if err == nil {
				combined := Measure(scored, options).combined()
				a.UserAUC, a.LogLoss = combined.UserAUC, combined.LogLoss
			}
			return err
		})
	}
	return ablations, group.Wait()
}

func (r Report) combined() Performance { return r.Models[len(r.Models)-1] }
