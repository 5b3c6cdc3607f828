package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/wire"
)

// oneAlert is the argument of a command that is about an alert.
type oneAlert struct {
	Alert string `arg:"" help:"An alert's id, its link, or \"last\" for the latest."`
}

// find returns at least one alert. A link may have come several times, and the likeliest to be meant is first.
func (c oneAlert) find(s *session) ([]domain.Item, error) {
	named := strings.TrimSpace(c.Alert)
	switch {
	case named == "last":
		items, err := s.api.History(s.ctx, wire.HistoryFilter{}, client.ListOptions{Limit: 1})
		if err == nil && len(items) == 0 {
			return nil, errors.New(`your history is empty; add a feed with "feedme feeds add URL"`)
		}
		return items, err
	case duplicate.Pasted(named) != "":
		return findByLink(s, named)
	case !domain.Arrival(named).IsZero():
		item, err := s.api.Alert(s.ctx, named)
		return []domain.Item{item}, err
	}
	return nil, fmt.Errorf(`%q is not an alert's id or link; to search for words, use "feedme history WORDS"`, named)
}

func findByLink(s *session, link string) ([]domain.Item, error) {
	items, err := s.history("Searching", wire.HistoryFilter{Text: link}, 10)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, explainMissing(s, link)
	}
	likeness := func(item domain.Item) duplicate.Likeness {
		return duplicate.Compare(duplicate.Pasted(link), duplicate.LinksOf(item.Alert))
	}
	slices.SortStableFunc(items, func(a, b domain.Item) int {
		originalFirst := cmp.Compare(len(a.DuplicateOf), len(b.DuplicateOf))
		return cmp.Or(cmp.Compare(likeness(b), likeness(a)), originalFirst)
	})
	return items, nil
}

// explainMissing lists the near matches of a link that no alert has, and returns the error to end with.
func explainMissing(s *session, link string) error {
	near, err := s.history("Searching", wire.HistoryFilter{Text: link, Near: true}, 5)
	if err != nil {
		return err
	}
	if len(near) == 0 {
		return errors.New(`no alert in your history has this link; it may have come under another, which ` +
			`"feedme history WORDS" would find, and "feedme status" shows failing feeds`)
	}
	for _, item := range near {
		s.note("%s  %s  %s", item.ID, item.Title, item.URL)
	}
	return errors.New("no alert in your history has this link; those above have its host and path")
}
