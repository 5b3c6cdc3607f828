package learning

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/service/internal/listing"
	"feedme/shared/source/examples"
	"feedme/shared/wire"
)

// AddExamples adds the examples in a file, or in what the user typed, that they do not have yet.
// If that would pass the limit, it adds none.
func (s *Service) AddExamples(ctx context.Context, user domain.User, file []byte) (wire.ExamplesAdded, error) {
	found, err := examples.Parse(file)
	if err != nil {
		return wire.ExamplesAdded{}, err
	}
	stored, err := s.Store.Examples(ctx, user)
	if err != nil {
		return wire.ExamplesAdded{}, err
	}
	known := make(map[string]bool, len(stored))
	for _, example := range stored {
		known[example.ID] = true
	}
	now := s.Now()
	var added []domain.Example
	for _, example := range found.Examples {
		if !known[example.ID] {
			// A nanosecond apart, they are listed in the file's order.
			example.Added = now.Add(-time.Duration(len(added)))
			added = append(added, example)
		}
	}
	if len(stored)+len(added) > domain.MaxExamples {
		return wire.ExamplesAdded{}, domain.ErrTooLarge.Errorf(
			"you can have at most %d examples, and you have %d; remove some to make room for these %d",
			domain.MaxExamples, len(stored), len(added))
	}
	if err := s.Store.SaveExamples(ctx, user, added); err != nil {
		return wire.ExamplesAdded{}, err
	}
	// Even with nothing new, this may be the repeat of a request that stored the examples and then failed.
	if err := s.Train.Refit(ctx, user); err != nil {
		return wire.ExamplesAdded{}, err
	}
	var titles []string
	for _, example := range added[:min(len(added), wire.ShownTitles)] {
		titles = append(titles, example.Title)
	}
	return wire.ExamplesAdded{
		Titles:   titles,
		Problems: found.Problems,
		Added:    len(added),
		Known:    len(found.Examples) - len(added),
		Wordless: found.Wordless,
		Total:    len(stored) + len(added),
	}, nil
}

// Examples returns a page of a user's examples, newest first, and how many there are in all.
func (s *Service) Examples(ctx context.Context, user domain.User, query wire.ExampleQuery) (wire.Examples, error) {
	all, err := s.Store.Examples(ctx, user)
	if err != nil {
		return wire.Examples{}, err
	}
	total := len(all)
	matching := all
	if words := text.NewSearch(query.Search); words != nil {
		matching = slices.DeleteFunc(all, func(example domain.Example) bool { return !words.Matches(example.Title) })
	}
	newestFirst := func(example domain.Example) string {
		return fmt.Sprintf("%016x%s", math.MaxInt64-example.Added.UnixNano(), example.ID)
	}
	return wire.Examples{Page: wire.PageOf(matching, query.Paging, newestFirst), Total: total}, nil
}

// ExportExamples returns a page of a user's examples by id. Unlike Examples, it reads no more than the page.
func (s *Service) ExportExamples(
	ctx context.Context, user domain.User, paging wire.Paging,
) (wire.Page[domain.Example], error) {
	some, err := s.Store.SomeExamples(ctx, user, listing.Span(paging))
	return wire.PageOf(some, paging, func(example domain.Example) string { return example.ID }), err
}

// DeleteExample removes one example, and returns it.
func (s *Service) DeleteExample(ctx context.Context, user domain.User, id string) (domain.Example, error) {
	example, err := s.Store.DeleteExample(ctx, user, id)
	if err != nil {
		return domain.Example{}, err
	}
	return example, s.Train.Refit(ctx, user)
}

// DeleteExamples removes all of a user's examples.
func (s *Service) DeleteExamples(ctx context.Context, user domain.User) error {
	for {
		done, err := s.Store.EraseExamples(ctx, user.Team, user.ID)
		if err != nil {
			return fmt.Errorf("delete the examples of user %s: %w", user.ID, err)
		}
		if done {
			return s.Train.Refit(ctx, user)
		}
	}
}
