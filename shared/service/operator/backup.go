package operator

import (
	"context"

	"feedme/shared/service/backup"
	"feedme/shared/wire"
)

// Records returns a page of the stored records, secrets included, for the operator.
func (s *Service) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	return backup.Export(ctx, s.Store, want, s.Now)
}

// Restore stores a page of a backup in a deployment that is not in use, for the operator.
func (s *Service) Restore(ctx context.Context, page wire.BackupPage) (wire.Restored, error) {
	next, err := backup.Import(ctx, s.Store, page)
	return wire.Restored{Next: next}, err
}
