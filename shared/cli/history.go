package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/wire"
)

type howMany struct {
	Limit uint16 `short:"n" default:"20" help:"How many to show, latest first. 0 for all."`
}

type historyCommand struct {
	Words   []string        `arg:"" optional:"" help:"Words that an alert must all have, or its link."`
	Verdict *domain.Verdict `enum:"deliver,hold,duplicate,backlog" help:"Only one of ${enum}."`
	Source  string          `placeholder:"NAME" help:"Only from this feed or inbox."`
	Topic   string          `placeholder:"NAME" help:"Only from sources with this topic."`
	howMany
	userFlags
}

func (historyCommand) Help() string {
	return `SCORE is the filter's estimate that you would like the alert. A + or - after a verdict is your rating.

Examples:

  feedme history
  feedme history --verdict hold -n 50
  feedme history postgres release --source "Hacker News"`
}

func (c historyCommand) Run(s *session) error {
	filter := wire.HistoryFilter{Text: strings.Join(c.Words, " "), Topic: c.Topic}
	if c.Verdict != nil {
		filter.Verdict = *c.Verdict
	}
	if c.Source != "" {
		sub, err := subscriptions.find(s, c.Source)
		if err != nil {
			return err
		}
		filter.Source = sub.Source
	}
	items, err := s.history("Reading", filter, int(c.Limit))
	if err != nil {
		return err
	}
	return showTable(s, items, "No alerts were found.", historyHeader, historyRow)
}

func (s *session) history(doing string, filter wire.HistoryFilter, limit int) ([]domain.Item, error) {
	return readLong(s, doing, limit, func(options client.ListOptions) ([]domain.Item, error) {
		return s.api.History(s.ctx, filter, options)
	})
}

const historyHeader = "ID\tAGE\tVERDICT\tSCORE\tSOURCE*\tTITLE*"

func historyRow(item domain.Item) []any {
	score := ""
	if item.Score != nil {
		score = fmt.Sprintf("%.0f%%", 100**item.Score)
	}
	thumb := map[domain.Thumb]string{domain.Up: " +", domain.Down: " -"}[item.Rating]
	return []any{item.ID, age(item.Arrived), string(item.Verdict) + thumb, score, item.SourceTitle, item.Title}
}

type oneAlert struct {
	Alert string `arg:"" help:"An alert's id, its link, or \"last\" for the latest."`
}

// find returns at least one alert. A link may have come several times: duplicates go last.
func (c oneAlert) find(s *session) (items []domain.Item, err error) {
	named := strings.Trim(c.Alert, "<> \t\r\n")
	if strings.Contains(named, ".") && !strings.Contains(named, "://") {
		named = "https://" + named
	}
	var missing error
	switch {
	case named == "last":
		items, err = s.api.History(s.ctx, wire.HistoryFilter{}, client.ListOptions{Limit: 1})
		missing = errors.New(`your history is empty; add a feed with "feedme feeds add URL"`)
	case story.Link(named) != "":
		items, err = s.history("Searching", wire.HistoryFilter{Text: named}, 10)
		missing = errors.New(`no alert in your history has this link, so the filter never saw it; "feedme status" shows failing feeds, and "feedme feeds refresh" polls now`)
	case !domain.Arrival(named).IsZero():
		item, err := s.api.Alert(s.ctx, named)
		return []domain.Item{item}, err
	default:
		missing = fmt.Errorf(`%q is not an alert's id or link; to search for words, use "feedme history WORDS"`, named)
	}
	if err == nil && len(items) == 0 {
		err = missing
	}
	slices.SortStableFunc(items, func(a, b domain.Item) int { return min(len(a.DuplicateOf), 1) - min(len(b.DuplicateOf), 1) })
	return items, err
}
