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
		hasForm := func(s Scored) bool { return !math.IsNaN(filter.Evidence(&s.Assessment)[i]) }
		if slices.ContainsFunc(full, hasForm) {
			ablations = append(ablations, Ablation{Without: form})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range ablations {
		group.Go(func() error {
			without := options
			without.Without = ablations[i].Without
			scored, err := Replay(ctx, log, without)
			if err != nil {
				return err
			}
			combined := Measure(scored, without).combined()
			ablations[i].UserAUC = combined.UserAUC
			ablations[i].LogLoss = combined.LogLoss
			return nil
		})
	}
	return ablations, group.Wait()
}

func (r Report) combined() Performance { return r.Models[len(r.Models)-1] }
