package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// LatestMail returns the last messages of a mailbox, the latest first. They are a feed destination's entries.
// Readers ask again and again, so it reads at half the price and may lag a moment.
func (s *Store) LatestMail(ctx context.Context, ref domain.OutboxRef, limit int) ([]Mail, error) {
	return list[Mail](ctx, s, Span{Reverse: true, Limit: limit}.of(mailbox(ref), table.Eventual))
}
