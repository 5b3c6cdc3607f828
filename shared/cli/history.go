package cli

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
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
	query := url.Values{"q": {strings.Join(c.Words, " ")}, "topic": {c.Topic}}
	if c.Verdict != nil {
		query.Set("verdict", string(*c.Verdict))
	}
	if c.Source != "" {
		sub, _, err := subscriptions.find(s, c.Source)
		if err != nil {
			return err
		}
		query.Set("source", sub.Source)
	}
	items, err := listLong[domain.Item](s, "Reading", "/v1/alerts?"+query.Encode(), int(c.Limit))
	if err != nil {
		return err
	}
	return showTable(s, items, "No alerts were found.", historyHeader, historyRow)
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
		items, err = client.List[domain.Item](s.ctx, s.Client, "/v1/alerts", 1)
		missing = errors.New(`your history is empty; add a feed with "feedme feeds add URL"`)
	case story.Link(named) != "":
		items, err = listLong[domain.Item](s, "Searching", "/v1/alerts?q="+url.QueryEscape(named), 10)
		missing = errors.New(`no alert in your history has this link, so the filter never saw it; "feedme status" shows failing feeds, and "feedme feeds refresh" polls now`)
	case !domain.Arrival(named).IsZero():
		item, err := get[domain.Item](s, "/v1/alerts/"+url.PathEscape(named))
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

type whyCommand struct {
	oneAlert
	userFlags
}

func (whyCommand) Help() string {
	return `Examples:

  feedme why last
  feedme why https://example.com/an-article-that-never-came`
}

func (c whyCommand) Run(s *session) error {
	items, err := c.find(s)
	if err != nil {
		return err
	}
	return report(s, items, func([]domain.Item) {
		for i, item := range items {
			if i > 0 {
				s.say("")
			}
			s.explain(item)
		}
	})
}

func (s *session) explain(item domain.Item) {
	s.field("Title", item.Title)
	s.field("Link", item.URL)
	s.field("Source", item.SourceTitle)
	s.field("Author", item.Author)
	s.field("Arrived", item.Arrived)
	s.field("Id", item.ID)
	s.field("Verdict", item.Verdict)
	s.field("Decided by", unless(string(item.Reason.By), string(item.Verdict)))
	s.field("Reason", item.Reason.Text)
	s.field("Duplicate of", item.DuplicateOf)
	rating := map[domain.Thumb]string{domain.Up: "up", domain.Down: "down"}[item.Rating]
	if item.Implicit {
		rating += ", because you opened it"
	}
	s.field("Your rating", rating)
	if item.Score == nil || item.Why == nil {
		return
	}
	s.field("Score", fmt.Sprintf("%.1f%%, against a threshold of %.1f%%", 100**item.Score, 100*item.Why.Threshold))
	s.factors("What counted in the alert, in log odds:", item.Why.Features)
	s.factors("The forms of evidence:", item.Why.Evidence)
}

func (s *session) factors(heading string, factors []domain.Factor) {
	const perUnit, longest = 5, 12
	s.section(len(factors), heading)
	for _, f := range factors {
		mark := "+"
		if f.Weight < 0 {
			mark = "-"
		}
		s.say("  %+5.2f  %-12s  %s", f.Weight, strings.Repeat(mark, int(min(math.Ceil(math.Abs(float64(f.Weight))*perUnit), longest))), f.Name)
	}
}

type rateCommand struct {
	oneAlert
	Rating   string             `arg:"" enum:"up,down,none" help:"up, down, or none to withdraw a rating."`
	Feedback map[string]float64 `mapsep:"," placeholder:"NAME=N,..." help:"Finer feedback: likes, relevant and novel from 1 to 5; readable and authoritative 0 or 1."`
	userFlags
}

func (rateCommand) Help() string {
	return `Examples:

  feedme rate last down
  feedme rate https://go.dev/blog/greenteagc up --feedback likes=5,novel=4`
}

func (c rateCommand) Run(s *session) error {
	items, err := c.find(s)
	if err != nil {
		return err
	}
	path := "/v1/alerts/" + items[0].ID + "/rating"
	if c.Rating == "none" {
		return s.confirm(http.MethodDelete, path, "Withdrew your rating: %s", items[0].Title)
	}
	rating := wire.NewRating{Rating: domain.Up, Feedback: wire.Feedback{Values: c.Feedback}}
	if c.Rating == "down" {
		rating.Rating = domain.Down
	}
	return perform(s, http.MethodPut, path, rating, func(wire.Rated) { s.say("Rated %s: %s", c.Rating, items[0].Title) })
}
