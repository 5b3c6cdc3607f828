package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Teach lists alerts for a user to rate.
func (s *Service) Teach(ctx context.Context, user domain.User, query wire.TeachQuery) (wire.Teach, error) {
	entries, err := s.recent(ctx, user, 300)
	if err != nil {
		return wire.Teach{}, err
	}
	items, err := s.items(ctx, user, entries)
	if err != nil {
		return wire.Teach{}, err
	}
	skipped := strings.Split(query.Skip, ",")
	items = slices.DeleteFunc(items, func(item domain.Item) bool {
		return item.Score == nil || item.Rating != domain.Withdrawn || slices.Contains(skipped, item.ID)
	})
	counts, err := s.Counts(ctx, user, "")
	progress := wire.TeachProgress{Likes: int(counts.User.Up), Dislikes: int(counts.User.Down), LikesNeeded: 3}
	return wire.Teach{Items: items[:min(len(items), cmp.Or(query.Limit, 10))], Progress: progress}, err
}
