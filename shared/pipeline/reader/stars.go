package reader

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/examples"
)

const starsPerRequest = 100

// importStars makes examples of the stars from before connecting, newest first, while the user has room for them.
func (r *run) importStars(ctx context.Context) error {
	waiting := r.progress.ToImport
	if len(waiting) == 0 {
		return nil
	}
	stored, err := r.step.Store.Examples(ctx, r.user())
	if err != nil {
		return err
	}
	known := make(map[string]bool, len(stored))
	for _, example := range stored {
		known[example.ID] = true
	}

	for more := true; more; more = len(waiting) > 0 && r.hasTime() {
		some := waiting.Newest(starsPerRequest)
		waiting = waiting[:len(waiting)-len(some)]
		if err := r.importSome(ctx, some, len(waiting), known); err != nil {
			return err
		}
	}
	r.result.Unfinished = len(waiting) > 0
	return nil
}

// importSome makes examples of some stars, and adds their ids to known. The argument older counts the stars that are
// still to be imported after these.
func (r *run) importSome(ctx context.Context, stars domain.EntrySet, older int, known map[string]bool) error {
	entries, err := r.client.Entries(ctx, stars)
	if err != nil {
		return err
	}
	var added []domain.Example
	imported := 0
	for i, id := range slices.Backward(stars) {
		entry, exists := entries[id]
		example := examples.Of(entry.Alert)
		switch {
		case !exists:
		case known[example.ID]:
			imported++
		case len(known) < domain.MaxExamples:
			// A nanosecond apart, they are listed in the reader's order.
			example.Added = r.reader.Value.Connected.Add(time.Duration(older + i))
			added = append(added, example)
			known[example.ID] = true
			imported++
		}
	}
	if err := r.step.Store.SaveExamples(ctx, r.user(), added); err != nil {
		return err
	}
	if older == 0 { // asked for before the stars count as done, so that a crash cannot lose it
		refit := &domain.Refit{Team: r.reader.Value.Team, User: r.reader.Value.User, Full: true}
		if err := r.step.Jobs.Submit(ctx, domain.Job{Refit: refit}); err != nil {
			return fmt.Errorf("asking for a fit to the imported stars: %w", err)
		}
	}
	return r.updateProgress(ctx, func(p *domain.ReaderProgress) {
		if p.ToImport.Has(stars[0]) { // or else another sync has counted them
			p.Examples += imported
		}
		p.ToImport = p.ToImport.Without(stars)
	})
}
