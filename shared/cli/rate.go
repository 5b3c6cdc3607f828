package cli

import (
	"feedme/shared/domain"
	"feedme/shared/wire"
)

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
	item := items[0]
	if c.Rating == "none" {
		if err := s.api.WithdrawRating(s.ctx, item.ID); err != nil {
			return err
		}
		return s.confirm("Withdrew your rating: %s", item.Title)
	}
	rating := wire.NewRating{Rating: domain.Up, Feedback: wire.Feedback{Values: c.Feedback}}
	if c.Rating == "down" {
		rating.Rating = domain.Down
	}
	rated, err := s.api.Rate(s.ctx, item.ID, rating)
	if err != nil {
		return err
	}
	return report(s, rated, func(wire.Rated) { s.say("Rated %s: %s", c.Rating, item.Title) })
}
