package store

import (
	"context"

	"feedme/shared/domain"
)

// migrateFeeds deletes the feeds that nobody follows. Format 1 stored a feed before its first subscription, so a
// failure between the two left a feed that was polled for ever.
var migrateFeeds = migration{
	name: "unfollowed feeds",
	to:   2,
	source: func(ctx context.Context, s *Store, source domain.Source, _ string) (string, error) {
		if source.Kind != domain.Feed {
			return "", nil
		}
		return "", s.DropSource(ctx, source.Team, source.ID)
	},
}
