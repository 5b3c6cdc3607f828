package destinations

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/service/auth"
	"feedme/shared/store"
)

// A feed has every alert of the last feedSpan, so that a reader who polls daily misses none in a burst. It has at
// least the latest minFeedEntries, however old, and at most maxFeedEntries.
const (
	feedSpan       = 48 * time.Hour
	minFeedEntries = 500
	maxFeedEntries = 5000
)

var errNoFeed = domain.ErrNotFound.Errorf("there is no feed at this address; it may have been replaced")

// OpenedFeed is a feed destination whose address has been checked.
type OpenedFeed struct {
	// Version changes whenever the feed's content does.
	Version string

	ref domain.OutboxRef
	to  domain.Destination
}

// OpenFeed checks the token in a feed's address. Readers ask again and again, so it takes only one read.
func (s *Service) OpenFeed(ctx context.Context, token string) (OpenedFeed, error) {
	claims, ok := link.Parse(token)
	if !ok || claims.Subject != link.Feed {
		return OpenedFeed{}, errNoFeed
	}
	user, outboxVersion, err := s.Store.UserAndOutboxVersion(ctx, claims.OutboxRef)
	if err != nil {
		return OpenedFeed{}, err
	}
	to, ok := auth.Signer(user, claims, token)
	if !ok || to.Kind != domain.AtomFeed {
		return OpenedFeed{}, errNoFeed
	}
	version := domain.HashID(20, strconv.FormatInt(outboxVersion, 10), to.Name, s.BaseURL)
	return OpenedFeed{Version: version, ref: claims.OutboxRef, to: to}, nil
}

// ReadFeed returns a feed's content.
func (s *Service) ReadFeed(ctx context.Context, opened OpenedFeed) (notify.Feed, error) {
	ref, to := opened.ref, opened.to
	entries, err := s.feedEntries(ctx, ref)
	if err != nil {
		return notify.Feed{}, fmt.Errorf("reading the entries of feed %s: %w", to.ID, err)
	}
	for _, message := range entries {
		// The secret or the base URL may have changed since the entry was stored.
		for i, item := range message.Items {
			links := link.Link{OutboxRef: ref, Subject: item.AlertID}.URLs(s.BaseURL, to.LinkKey)
			message.Items[i] = notify.WithLinks(item, links)
		}
	}
	return notify.Feed{
		ID:       to.ID,
		Title:    "FeedMe: " + to.Name,
		HomeURL:  s.BaseURL + "/",
		SelfURL:  link.FeedURL(s.BaseURL, ref, to.LinkKey),
		Messages: entries,
	}, nil
}

// feedEntries returns the messages that a feed shows, the latest first.
func (s *Service) feedEntries(ctx context.Context, ref domain.OutboxRef) ([]notify.Message, error) {
	since := s.Now().Add(-feedSpan)
	var entries []notify.Message
	page := store.Span{Reverse: true, Limit: minFeedEntries}
	for len(entries) < maxFeedEntries {
		rows, err := s.Store.MailIn(ctx, ref, page)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			var message notify.Message
			if err := json.Unmarshal(row.JSON, &message); err != nil {
				return nil, fmt.Errorf("decoding entry %s: %w", row.ID, err)
			}
			if len(entries) >= minFeedEntries && message.Time.Before(since) {
				return entries, nil
			}
			entries = append(entries, message)
			page.After = row.ID
		}
		if len(rows) < page.Limit {
			break
		}
	}
	return entries, nil
}
