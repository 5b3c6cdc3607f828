package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/meaning"
)

// Options say how a log is replayed.
type Options struct {
	// Delay is how long after its alert a rating becomes known.
	Delay time.Duration
	// ClosedLoop learns only from what the filter delivers.
	ClosedLoop bool
	// RatedShare is the share of the alerts shown that are rated.
	RatedShare float64
	MissBudget float64
	Judge      domain.Judge
	Seed       uint64
	// Without names a form of evidence to do without.
	Without string
	// Meaning makes sentence vectors. Without it, alerts are judged by their words.
	Meaning meaning.Encoder
}

// DefaultOptions learn every rating at once.
func DefaultOptions() Options {
	return Options{RatedShare: 1, MissBudget: domain.DefaultMissBudget, Judge: domain.JudgeFeedMe, Seed: 1}
}

// Scored is a line of the log with what the filter made of it before knowing its rating.
type Scored struct {
	*Entry
	filter.Outcome
	Item      *filter.Item
	Delivered bool
	// under has, for each judge and each of the budgets, whether the score was under the threshold.
	under [len(domain.Judges)][len(budgets)]bool
}

// budgets are the points of the curve of noise cut against missed.
var budgets = [...]float64{0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5}

// Replay runs the log as one team: each line is decided, and then its rating is learned.
func Replay(ctx context.Context, log []Entry, options Options) ([]Scored, error) {
	t, err := newTeam(ctx, log, options)
	if err != nil {
		return nil, err
	}
	scored := make([]Scored, len(log))
	chance := rand.New(rand.NewPCG(options.Seed, 0))
	var waiting []filter.Vote
	for i := range log {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		entry := &log[i]
		for len(waiting) > 0 && !waiting[0].At.After(entry.Time) {
			if err := t.learn(waiting[0]); err != nil {
				return nil, fmt.Errorf("learning before rating %d: %w", i+1, err)
			}
			waiting = waiting[1:]
		}

		var decision domain.Decision
		scored[i], decision, err = t.decide(entry)
		if err != nil {
			return nil, fmt.Errorf("scoring rating %d: %w", i+1, err)
		}
		rated := chance.Float64() < options.RatedShare
		if rated && decision.Verdict == domain.Deliver {
			waiting = append(waiting, t.vote(entry, decision))
		}
	}
	return scored, nil
}
