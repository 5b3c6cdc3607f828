package cli

import (
	"errors"

	"feedme/shared/domain"
)

type storyCommand struct {
	oneAlert
	NotSame bool `help:"Say that it is not the same story. It leaves the story, and is sent at once."`
	userFlags
}

func (storyCommand) Help() string {
	return `A story is what several feeds tell of one event. Its first telling is listed first.

Examples:

  feedme story last
  feedme story https://example.com/another-volcano --not-same`
}

func (c storyCommand) Run(s *session) error {
	items, err := c.find(s)
	if err != nil {
		return err
	}
	if c.NotSame {
		return s.unfold(items[0])
	}
	tellings, err := s.api.Story(s.ctx, items[0].ID)
	if err != nil {
		return err
	}
	return showTable(s, tellings, "The alert has left your history.", historyHeader, historyRow)
}

func (s *session) unfold(item domain.Item) error {
	if item.Story == "" {
		return errors.New(`that alert is not a later telling of any story; "feedme story" lists those that are`)
	}
	item, err := s.api.Unfold(s.ctx, item.ID)
	if err != nil {
		return err
	}
	return report(s, item, func(domain.Item) { s.say("It now stands on its own: %s", item.Title) })
}
