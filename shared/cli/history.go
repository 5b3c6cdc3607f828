package cli

import (
	"errors"
	"strings"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type howMany struct {
	Limit uint16 `short:"n" default:"20" help:"How many to show. 0 for all."`
}

type historyCommand struct {
	Words   []string        `arg:"" optional:"" help:"Words that an alert must all have, or its link."`
	Verdict *domain.Verdict `enum:"deliver,hold,duplicate,backlog" help:"Only one of ${enum}."`
	Source  string          `placeholder:"NAME" help:"Only from this feed or inbox."`
	Topic   string          `placeholder:"NAME" help:"Only from sources with this topic."`
	Rating  *string         `enum:"up,down,none" help:"Only those that you rated so: ${enum}."`
	Since   pastTime        `placeholder:"WHEN" help:"Only since a date, or so long ago: 2026-03-01, 12h, 7d."`
	Sort    string          `enum:"time,score" default:"time" help:"By time, latest first, or by score, best first."`
	howMany
	userFlags
}

func (historyCommand) Help() string {
	return `SCORE is the filter's estimate that you would like the alert. A + or - is your rating.

Examples:

  feedme history
  feedme history --verdict hold --since 7d --sort score
  feedme history --rating up -n 50
  feedme history postgres release --source "Hacker News"`
}

func (c historyCommand) Run(s *session) error {
	filter := wire.HistoryFilter{Text: strings.Join(c.Words, " "), Topic: c.Topic, Since: c.Since.time, Sort: c.Sort}
	if c.Rating != nil {
		filter.Rating = *c.Rating
	}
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

const historyHeader = "ID\tAGE\tOUTCOME\tSCORE\tSOURCE*\tTITLE*"

func historyRow(item domain.Item) []any {
	score := ""
	if item.Score != nil {
		score = text.Chance(float64(*item.Score), 0)
	}
	thumb := map[domain.Thumb]string{domain.Up: " +", domain.Down: " -"}[item.Rating]
	outcome := strings.ToLower(item.Outcome()) + thumb
	return []any{item.ID, age(item.Arrived), outcome, score, item.SourceTitle, item.Title}
}

// pastTime is a flag that takes a date, a date with a time, or how long ago.
type pastTime struct{ time time.Time }

func (p *pastTime) UnmarshalText(typed []byte) error {
	var ago span
	if ago.UnmarshalText(typed) == nil {
		p.time = time.Now().Add(-time.Duration(ago))
		return nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.RFC3339} {
		if parsed, err := time.ParseInLocation(layout, string(typed), time.Local); err == nil {
			p.time = parsed
			return nil
		}
	}
	return errors.New("give a date such as 2026-03-01, or a length of time such as 12h, 7d or 2w")
}
