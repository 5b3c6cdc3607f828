package reader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/source/greader"
	"feedme/shared/store"
)

const (
	// feedsPerCommit fits a transaction, in which each feed has three records.
	feedsPerCommit = 30
	// These are as long as a user may make a title and a topic.
	maxTitle  = 300
	maxFolder = 100
)

// followChangedFeeds is followFeeds, but reads nothing while the reader's list stays the same.
func (r *run) followChangedFeeds(ctx context.Context, feeds []greader.Feed) error {
	// Miniflux orders its list by the feeds' errors, which come and go.
	slices.SortFunc(feeds, func(a, b greader.Feed) int { return strings.Compare(a.Stream, b.Stream) })
	hash := domain.HashID(16, fmt.Sprintf("%q", feeds))
	if hash == r.progress.Feeds {
		return nil
	}
	if err := r.followFeeds(ctx, feeds); err != nil {
		return err
	}
	return r.updateProgress(ctx, func(p *domain.ReaderProgress) { p.Feeds = hash })
}

// followFeeds adds, changes and removes the user's sources of kind ReaderFeed until they are the reader's feeds.
func (r *run) followFeeds(ctx context.Context, feeds []greader.Feed) error {
	reader := r.reader.Value
	sources, err := r.step.Store.Sources(ctx, reader.Team)
	if err != nil {
		return fmt.Errorf("listing the sources of team %s: %w", reader.Team, err)
	}
	unlisted := map[string]domain.Source{}
	for _, source := range sources {
		if source.Kind == domain.ReaderFeed && source.Owner == reader.User {
			unlisted[source.ID] = source
		}
	}

	var added []store.SourceUpdate
	seen := map[string]bool{}
	for _, feed := range feeds[:min(len(feeds), domain.MaxSubscriptions)] {
		if seen[feed.Stream] {
			continue
		}
		seen[feed.Stream] = true
		listed := r.sourceOf(feed)
		known, exists := unlisted[listed.Source.ID]
		delete(unlisted, listed.Source.ID)
		if !exists {
			added = append(added, listed)
		} else if err := r.changeFeed(ctx, known, listed.Source); err != nil {
			return fmt.Errorf("following a change to feed %s: %w", known.ID, err)
		}
	}

	for some := range slices.Chunk(added, feedsPerCommit) {
		if err := r.step.Store.AddReaderFeeds(ctx, r.reader, some); err != nil {
			return fmt.Errorf("adding the feeds of user %s's reader: %w", reader.User, err)
		}
	}
	for some := range slices.Chunk(slices.Collect(maps.Values(unlisted)), feedsPerCommit) {
		if err := r.step.Store.RemoveReaderFeeds(ctx, r.reader, some); err != nil {
			return fmt.Errorf("removing the feeds of user %s's reader: %w", reader.User, err)
		}
	}
	return nil
}

// newSource returns a private source of the reader's user, with their subscription to it.
func newSource(reader domain.Reader, id, title string) store.SourceUpdate {
	return store.SourceUpdate{
		Source: domain.Source{Team: reader.Team, ID: id, Title: title, Owner: reader.User},
		Subscriber: &domain.Subscription{
			Team:   reader.Team,
			User:   reader.User,
			Source: id,
			Mode:   reader.Mode,
			Timing: domain.Instant,
		},
	}
}

func (r *run) sourceOf(feed greader.Feed) store.SourceUpdate {
	title := cmp.Or(text.Shorten(text.Line(feed.Title), maxTitle), "Untitled")
	update := newSource(r.reader.Value, r.reader.Value.FeedID(feed.Stream), title)
	update.Source.Kind = domain.ReaderFeed
	if r.progress.Feeds != "" { // it was added after connecting
		update.Source.Imported = r.step.Now()
	}
	// Either reader keeps a feed in exactly one folder.
	if len(feed.Folders) > 0 && text.Line(feed.Folders[0]) != "" {
		update.Source.Folders = []string{text.Shorten(text.Line(feed.Folders[0]), maxFolder)}
	}
	update.Subscriber.Topics = update.Source.Folders
	return update
}

// changeFeed follows a feed's new title or folder. It keeps the topics that the user has added in FeedMe.
func (r *run) changeFeed(ctx context.Context, known, listed domain.Source) error {
	if known.Title == listed.Title && slices.Equal(known.Folders, listed.Folders) {
		return nil
	}
	user, err := r.step.Store.User(ctx, known.Team, known.Owner)
	if err != nil {
		return err
	}
	namesFeed := func(candidate domain.Rule) bool {
		return rule.WithSourceIDs(candidate.When, known.Title, []string{known.ID}) != candidate.When
	}
	err = r.step.Store.UpdateSubscription(ctx, user, known.ID, func(sub *domain.Subscription) error {
		if known.Title != listed.Title && slices.ContainsFunc(user.Rules, namesFeed) {
			sub.Title = cmp.Or(sub.Title, known.Title) // or the rule would stop matching, unnoticed
		}
		own := slices.DeleteFunc(sub.Topics, func(topic string) bool {
			return slices.Contains(known.Folders, topic) || slices.Contains(listed.Folders, topic)
		})
		sub.Topics = slices.Concat(listed.Folders, own)
		return nil
	})
	if err != nil {
		return err
	}
	_, err = r.step.Store.UpdateSource(ctx, known.Team, known.ID, func(source *domain.Source) error {
		source.Title = listed.Title
		source.Folders = listed.Folders
		return nil
	})
	return err
}
