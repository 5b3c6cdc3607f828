package config

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// One request takes only a few steps, since each may have to fetch a feed and API Gateway allows 30 s.
const (
	maxStepsPerRequest = 50
	stepsTime          = 5 * time.Second
)

// applyCursor is how far an apply has come. It keeps no plan: each request plans afresh, and takes only the steps
// for the entries that the requests before it did not reach.
type applyCursor struct {
	// entry is the ordinal of the first entry that is still to be applied.
	entry int
	// failed says that a step was refused, so nothing may be pruned.
	failed bool
}

const cursorFormat = "%d-%t"

func (c applyCursor) String() string { return fmt.Sprintf(cursorFormat, c.entry, c.failed) }

// Apply takes the next steps towards a configuration. If that has mistakes, it takes none and lists them.
func (s *Service) Apply(ctx context.Context, user domain.User, request wire.Apply) (wire.Applied, error) {
	var cursor applyCursor
	if request.Cursor != "" {
		if _, err := fmt.Sscanf(request.Cursor, cursorFormat, &cursor.entry, &cursor.failed); err != nil {
			return wire.Applied{}, domain.ErrInvalid.Errorf("give as the cursor the next of the answer before")
		}
	}
	started := s.Now()
	p, err := s.plan(ctx, user, request)
	if err != nil {
		return wire.Applied{}, err
	}
	if len(p.mistakes) > 0 && request.Cursor == "" {
		return wire.Applied{}, p.mistakes
	}
	result := wire.Applied{Changes: []wire.Step{}, Failed: []wire.Step{}, Kept: []wire.Step{}, Unset: p.unset}
	if request.DryRun {
		result.Changes = describe(p.steps)
		if request.Prune {
			result.Changes = append(result.Changes, describe(p.removals)...)
		} else {
			result.Kept = describe(p.removals)
		}
		return result, nil
	}

	pending := slices.DeleteFunc(slices.Clone(p.steps), func(st step) bool { return st.entry < cursor.entry })
	switch {
	case len(pending) > 0:
		taken, err := s.takeSteps(ctx, user, pending, started, &result)
		// Removals wait for a fresh plan: only a fetch shows which feed a site's address leads to.
		next := applyCursor{entry: pending[taken-1].entry + 1, failed: cursor.failed || len(result.Failed) > 0}
		result.Next = next.String()
		return result, err
	case len(p.mistakes) > 0:
		// The changes brought them to light, as when two addresses turn out to lead to one feed.
		for _, mistake := range p.mistakes {
			result.Failed = append(result.Failed, wire.Step{
				Action: wire.StepAdd, Kind: "entry", At: mistake.At, Error: mistake.Text,
			})
		}
	case request.Prune && !cursor.failed && len(p.removals) > 0 && !p.lacksAFeed():
		taken, err := s.takeSteps(ctx, user, p.removals, started, &result)
		if taken < len(p.removals) {
			result.Next = applyCursor{entry: p.entries, failed: len(result.Failed) > 0}.String()
		}
		return result, err
	}
	result.Kept = describe(p.removals)
	return result, nil
}

// takeSteps takes at least one step, and as many more as fit a request. It goes on past one that is refused.
func (s *Service) takeSteps(
	ctx context.Context, user domain.User, steps []step, started time.Time, result *wire.Applied,
) (taken int, err error) {
	for _, st := range steps {
		taken++
		err := s.takeStep(ctx, user, st)
		_, refused := domain.RefusalOf(err)
		switch {
		case refused:
			st.Error = err.Error()
			result.Failed = append(result.Failed, st.Step)
		case err != nil:
			return taken, fmt.Errorf("applying %s for user %s: %w", st.At, user.ID, err)
		default:
			result.Changes = append(result.Changes, st.Step)
		}
		if taken == maxStepsPerRequest || s.Now().Sub(started) > stepsTime {
			break
		}
	}
	return taken, nil
}

// takeStep reads the user again, since the step before may have given them a destination or a list.
func (s *Service) takeStep(ctx context.Context, user domain.User, st step) error {
	fresh, err := s.Store.User(ctx, user.Team, user.ID)
	if err != nil {
		return err
	}
	fresh.Actor = user.Actor // for the audit log
	return st.run(ctx, fresh)
}

func describe(steps []step) []wire.Step {
	return listing.Map(steps, func(st step) wire.Step { return st.Step })
}
