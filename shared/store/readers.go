package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func readerKey(team, user string) table.Key   { return one(team, "reader", user) }
func progressKey(team, user string) table.Key { return one(team, "progress", user) }
func readerEntries(team, user string) string  { return partition(team, "entries", user) }

func readerEntryKey(reader domain.Reader, id domain.EntryID) table.Key {
	return in(readerEntries(reader.Team, reader.User), fmt.Sprintf("%016x", uint64(id)))
}

// ReaderEntryLife is how long the record of a reader's entry is kept after its last change.
const ReaderEntryLife = 365 * 24 * time.Hour

// ErrNoReader answers for a user who has no reader.
var ErrNoReader = domain.ErrNotFound.Errorf("no feed reader is connected")

// Reader returns a user's connection to their reader, or ErrNoReader.
func (s *Store) Reader(ctx context.Context, team, user string) (Versioned[domain.Reader], error) {
	reader, err := lookup[domain.Reader](ctx, s, readerKey(team, user))
	if err == nil && !reader.Exists() {
		return reader, ErrNoReader
	}
	return reader, err
}

// CreateReader stores a new connection with its source, and files jobs. It returns ErrChanged if the user has one.
func (s *Store) CreateReader(
	ctx context.Context, reader domain.Reader, progress domain.ReaderProgress, account SourceUpdate, jobs []domain.Job,
) error {
	return s.commit(ctx, slices.Concat(
		[]table.Write{
			putIf(table.Absent, readerKey(reader.Team, reader.User), reader),
			put(progressKey(reader.Team, reader.User), progress),
		},
		saveSource(account.Old, account.Source),
		saveSubscription(table.Always, *account.Subscriber),
		filings(jobs),
	)...)
}

// UpdateReader changes a connection. Change may be called more than once.
func (s *Store) UpdateReader(ctx context.Context, team, user string, change func(*domain.Reader) error) error {
	_, err := update(ctx, s, readerKey(team, user), "feed reader", change)
	return err
}

// stillConnected is the part of a transaction that makes it fail if the user has changed or ended the connection.
func stillConnected(reader Versioned[domain.Reader]) table.Write {
	key := readerKey(reader.Value.Team, reader.Value.User)
	return table.Write{Action: table.Check, Item: table.Item{Key: key}, If: reader.unchanged()}
}

// ReaderProgress returns what the polls of a user's reader have left behind.
func (s *Store) ReaderProgress(ctx context.Context, team, user string) (domain.ReaderProgress, error) {
	progress, err := get[domain.ReaderProgress](ctx, s, progressKey(team, user), "feed reader")
	return progress.Value, err
}

// UpdateReaderProgress changes that. Change may be called more than once.
func (s *Store) UpdateReaderProgress(
	ctx context.Context, team, user string, change func(*domain.ReaderProgress),
) error {
	_, err := update(ctx, s, progressKey(team, user), "feed reader", func(p *domain.ReaderProgress) error {
		change(p)
		return nil
	})
	return err
}

// AddReaderFeeds stores up to 30 new feeds of a reader, each with its Subscriber.
func (s *Store) AddReaderFeeds(ctx context.Context, reader Versioned[domain.Reader], feeds []SourceUpdate) error {
	writes := []table.Write{stillConnected(reader)}
	for _, feed := range feeds {
		writes = append(writes, saveSource(feed.Old, feed.Source)...)
		writes = append(writes, saveSubscription(table.Always, *feed.Subscriber)...)
	}
	return s.commit(ctx, writes...)
}

// RemoveReaderFeeds deletes up to 30 feeds of a reader, with their subscriptions.
func (s *Store) RemoveReaderFeeds(ctx context.Context, reader Versioned[domain.Reader], feeds []domain.Source) error {
	writes := []table.Write{stillConnected(reader)}
	for _, feed := range feeds {
		writes = append(writes, removeOwnSource(feed)...)
	}
	return s.commit(ctx, writes...)
}

// removeOwnSource returns the writes that delete a private source together with its owner's subscription.
func removeOwnSource(source domain.Source) []table.Write {
	return slices.Concat(
		reindex(source, domain.Source{}),
		removeSubscription(domain.Subscription{Team: source.Team, User: source.Owner, Source: source.ID}),
		[]table.Write{remove(sourceKey(source.Team, source.ID))},
	)
}

// ReaderEntries returns a record for each of the entries, in order. One that does not exist is zero.
func (s *Store) ReaderEntries(
	ctx context.Context, reader domain.Reader, ids []domain.EntryID,
) ([]Versioned[domain.ReaderEntry], error) {
	keys := make([]table.Key, len(ids))
	for i, id := range ids {
		keys[i] = readerEntryKey(reader, id)
	}
	return getAll[domain.ReaderEntry](ctx, s, table.Strong, keys...)
}

// OldestReaderEntries returns the first n records of a reader's entries.
func (s *Store) OldestReaderEntries(ctx context.Context, reader domain.Reader, n int) ([]domain.ReaderEntry, error) {
	return list[domain.ReaderEntry](ctx, s, Span{Limit: n}.of(readerEntries(reader.Team, reader.User), table.Strong))
}

// CommitReaderEntries writes back records that ReaderEntries returned, and files the jobs that follow from them. All
// happens or nothing does. It returns ErrChanged if the connection or one of the records has changed since it was read.
func (s *Store) CommitReaderEntries(
	ctx context.Context, reader Versioned[domain.Reader], entries []Versioned[domain.ReaderEntry], jobs []domain.Job,
) error {
	writes := append(filings(jobs), stillConnected(reader))
	return s.commit(ctx, append(writes, s.entryWrites(reader.Value, entries)...)...)
}

// SaveReaderEntries writes back those of the records that are still as ReaderEntries returned them.
func (s *Store) SaveReaderEntries(
	ctx context.Context, reader domain.Reader, entries []Versioned[domain.ReaderEntry],
) error {
	return s.write(ctx, s.entryWrites(reader, entries)...)
}

func (s *Store) entryWrites(reader domain.Reader, entries []Versioned[domain.ReaderEntry]) []table.Write {
	writes := make([]table.Write, len(entries))
	for i, entry := range entries {
		write := putIf(entry.unchanged(), readerEntryKey(reader, entry.Value.ID), entry.Value)
		writes[i] = expiring(write, s.now().Add(ReaderEntryLife))
	}
	return writes
}

// DeleteReaderEntries deletes the records of entries.
func (s *Store) DeleteReaderEntries(ctx context.Context, reader domain.Reader, entries []domain.ReaderEntry) error {
	writes := make([]table.Write, len(entries))
	for i, entry := range entries {
		writes[i] = remove(readerEntryKey(reader, entry.ID))
	}
	return s.write(ctx, writes...)
}

// DeleteReader deletes a connection, with its password and its source.
func (s *Store) DeleteReader(ctx context.Context, reader Versioned[domain.Reader], account domain.Source) error {
	drop := remove(readerKey(account.Team, account.Owner))
	drop.If = reader.unchanged()
	return s.commit(ctx, append(removeOwnSource(account), drop, remove(progressKey(account.Team, account.Owner)))...)
}

// EraseReader erases part of what a deleted user's connection left, and reports whether none is left. Its sources
// go with the user's other private feeds.
func (s *Store) EraseReader(ctx context.Context, team, user string) (bool, error) {
	if err := s.write(ctx, remove(readerKey(team, user)), remove(progressKey(team, user))); err != nil {
		return false, err
	}
	return s.purge(ctx, readerEntries(team, user))
}
