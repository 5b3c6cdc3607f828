package feeds

import (
	"feedme/shared/domain"
	"feedme/shared/wire"
)

var (
	errReadersFeed = domain.ErrInvalid.Errorf("your reader fetches this feed, so change how it is fetched there")
	errReaderOnly  = domain.ErrInvalid.Errorf("this stands for your reader, and takes only an interval and the " +
		"time before a warning; change its feeds, or the reader's own settings")
)

// checkReaderChange refuses the settings that would have no effect on the subscription that stands for a reader.
func checkReaderChange(sub domain.Subscription, change wire.SubscriptionChange) error {
	change.Interval = nil
	change.WarnAfter = nil
	if sub.Source == domain.ReaderSourceID(sub.Team, sub.User) && change != (wire.SubscriptionChange{}) {
		return errReaderOnly
	}
	return nil
}

// checkRemovable refuses to end a subscription that comes and goes with the user's reader.
func checkRemovable(sub wire.Subscription) error {
	switch sub.Kind {
	case domain.ReaderAccount:
		return domain.ErrInvalid.Errorf("“%s” stands for your reader; disconnect the reader to remove it", sub.Title)
	case domain.ReaderFeed:
		return domain.ErrInvalid.Errorf("“%s” comes from your reader, so remove it there; "+
			"to keep it and have FeedMe leave it alone, put it in shadow mode", sub.Title)
	default:
		return nil
	}
}
