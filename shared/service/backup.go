package service

import (
	"context"

	"feedme/shared/store"
	"feedme/shared/wire"
)

// Records returns a page of the stored records, secrets included, for the operator.
func (s *Service) Records(ctx context.Context, want store.Selection) (store.Excerpt, error) {
	return s.store.Export(ctx, want)
}

// Restore stores a page of a backup in a deployment that is not in use, for the operator.
func (s *Service) Restore(ctx context.Context, page store.BackupPage) (wire.Restored, error) {
	next, err := s.store.Restore(ctx, page)
	return wire.Restored{Next: next}, err
}
