package cli

import (
	"errors"
	"reflect"

	"feedme/shared/wire"
)

// someFeeds is the arguments that pick feeds and inboxes: by name, or all of a topic.
type someFeeds struct {
	Feeds   []string `arg:"" name:"feed" optional:"" help:"A title, an address or an id."`
	InTopic string   `placeholder:"TOPIC" help:"All that have this topic, in place of names."`
}

func (c someFeeds) Validate() error {
	if (len(c.Feeds) == 0) == (c.InTopic == "") {
		return errors.New("name one or more feeds, or give --in-topic")
	}
	return nil
}

func (c someFeeds) pick(s *session) (wire.Several, error) {
	several := wire.Several{Topic: c.InTopic}
	found, err := subscriptions.findAll(s, c.Feeds)
	for _, sub := range found {
		several.IDs = append(several.IDs, sub.ID)
	}
	return several, err
}

type feedsSet struct {
	someFeeds
	Address      *string  `placeholder:"URL" help:"A new address for the feed, which keeps its history."`
	AddTopics    []string `placeholder:"A,B" help:"Topics to add to those that each has."`
	RemoveTopics []string `placeholder:"A,B" help:"Topics to take away."`
	following
}

func (c feedsSet) Run(s *session) error {
	change, err := c.change(s)
	if err != nil {
		return err
	}
	change.Address = c.Address
	request := wire.SeveralChange{Change: change, AddTopics: c.AddTopics, RemoveTopics: c.RemoveTopics}
	if reflect.ValueOf(request).IsZero() {
		return errNoChange
	}
	request.Several, err = c.pick(s)
	if err != nil {
		return err
	}
	changed, err := s.api.ChangeSubscriptions(s.ctx, request)
	if err != nil {
		return err
	}
	if len(c.Feeds) == 1 {
		return showFeed(s, changed.Subscriptions[0])
	}
	return reportAffected(s, "Changed", changed)
}

type feedsRemove struct {
	someFeeds
	sure
}

func (c feedsRemove) Run(s *session) error {
	several, err := c.pick(s)
	if err != nil {
		return err
	}
	if c.InTopic != "" {
		if err := c.ask(s, "This stops following everything that has the topic %s.", c.InTopic); err != nil {
			return err
		}
	}
	removed, err := s.api.UnsubscribeSeveral(s.ctx, several)
	if err != nil {
		return err
	}
	return reportAffected(s, "Removed", removed)
}

func reportAffected(s *session, done string, affected wire.Affected) error {
	return report(s, affected.Subscriptions, func(subs []wire.Subscription) {
		for _, sub := range subs {
			s.say("%s %s.", done, sub.Title)
		}
	})
}
