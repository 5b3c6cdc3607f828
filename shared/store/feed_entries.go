package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// UserAndOutboxVersion returns an outbox's user and the version of its record, in one read. Each is zero if absent.
// A worker writes the record after it has left messages in the mailbox, so the version changes when those do.
func (s *Store) UserAndOutboxVersion(ctx context.Context, ref domain.OutboxRef) (domain.User, int64, error) {
	keys := []table.Key{userKey(ref.Team, ref.User), outboxKey(ref)}
	if table.CheckKeys(keys...) != nil {
		return domain.User{}, 0, nil // ids come from outside, and no record has such a one
	}
	items, err := s.table.Get(ctx, table.Strong, keys...)
	if err != nil {
		return domain.User{}, 0, failed("reading", keys[0].Partition, err)
	}
	item, found := items[keys[0]]
	if !found {
		return domain.User{}, 0, nil
	}
	user, err := decode[domain.User](item)
	return user.Value, items[keys[1]].Version, err
}

// MailIn returns a span of a mailbox's messages, which are a feed destination's entries. It never lags, or a
// reader could keep an outdated feed under the newest version.
func (s *Store) MailIn(ctx context.Context, ref domain.OutboxRef, span Span) ([]Mail, error) {
	return list[Mail](ctx, s, span.of(mailbox(ref), table.Strong))
}
