package destinations

import (
	"context"
	"encoding/json"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

// A feed has the latest alerts within both limits. The bytes keep it well inside Lambda's 6 MB.
const (
	maxFeedEntries = 500
	maxFeedBytes   = 2 << 20
)

var errNoFeed = domain.ErrNotFound.Errorf("there is no feed at this address; it may have been replaced")

// AtomFeed returns the feed of the destination whose address has a token.
func (s *Service) AtomFeed(ctx context.Context, token string) ([]byte, error) {
	visitor, to, err := s.visitDestination(ctx, token, errNoFeed)
	if err != nil {
		return nil, err
	}
	if to.Kind != domain.AtomFeed || visitor.Subject != link.Feed {
		return nil, errNoFeed
	}
	latest, err := s.Store.LatestMail(ctx, visitor.OutboxRef, maxFeedEntries)
	if err != nil {
		return nil, fmt.Errorf("reading the entries of feed %s: %w", to.ID, err)
	}

	feed := notify.Feed{ID: to.ID, Title: "FeedMe: " + to.Name, HomeURL: s.BaseURL + "/"}
	size := 0
	for _, mail := range latest {
		size += len(mail.JSON)
		if size > maxFeedBytes {
			break
		}
		var message notify.Message
		if err := json.Unmarshal(mail.JSON, &message); err != nil {
			return nil, fmt.Errorf("decoding entry %s of feed %s: %w", mail.ID, to.ID, err)
		}
		// The secret or the base URL may have changed since the entry was stored.
		for i, item := range message.Items {
			links := link.Link{OutboxRef: visitor.OutboxRef, Subject: item.AlertID}.URLs(s.BaseURL, to.LinkKey)
			message.Items[i] = item.WithLinks(links)
		}
		feed.Messages = append(feed.Messages, message)
	}
	return feed.Atom()
}
