package cli

import (
	"fmt"
	"math"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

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
	s.field("Outcome", item.Outcome())
	s.field("Priority", string(item.Priority))
	for _, delivery := range item.Deliveries {
		s.field("Delivery", delivery.Text)
	}
	s.field("Decided by", unless(string(item.Reason.By), string(item.Verdict)))
	s.field("Reason", item.Reason.Text)
	s.field("Duplicate of", item.DuplicateOf)
	s.field("Story of", item.Story)
	rating := map[domain.Thumb]string{domain.Up: "up", domain.Down: "down"}[item.Rating]
	if item.Implicit {
		rating += ", because you opened it"
	}
	if votes := item.Votes; votes != nil {
		s.field("Rating", rating)
		s.field("Votes", fmt.Sprintf("%d up, %d down", votes.Up, votes.Down))
	} else {
		s.field("Your rating", rating)
	}
	if item.Score == nil || item.Why == nil {
		return
	}
	score := text.Chance(float64(*item.Score), 1)
	threshold := text.Percent(float64(item.Why.Threshold), 1)
	s.field("Score", score+", against a threshold of "+threshold)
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
		length := min(math.Ceil(math.Abs(float64(f.Weight))*perUnit), longest)
		s.say("  %+5.2f  %-12s  %s", f.Weight, strings.Repeat(mark, int(length)), f.Name)
	}
}
