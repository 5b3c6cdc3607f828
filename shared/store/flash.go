package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/store/table"
)

// A flash is what a form leaves for the page that it redirects to. Flashes are in the directory, so no backup
// copies them, and a long one is cut into several items.
const flashPartBytes = 256 << 10

func flashPartition(id string) string { return partition(directory, "flash", id) }

// SaveFlash keeps content under a new id until it is deleted or expires.
func (s *Store) SaveFlash(ctx context.Context, id string, content []byte, expires time.Time) error {
	var writes []table.Write
	for part := range slices.Chunk(content, flashPartBytes) {
		key := in(flashPartition(id), fmt.Sprintf("%04d", len(writes)))
		writes = append(writes, expiring(put(key, part), expires))
	}
	if err := s.write(ctx, writes...); err != nil {
		return fmt.Errorf("saving flash %s: %w", id, err)
	}
	return nil
}

// Flash returns what was saved under an id, or nothing if it is gone.
func (s *Store) Flash(ctx context.Context, id string) ([]byte, error) {
	parts, err := list[[]byte](ctx, s, whole(flashPartition(id)))
	if err != nil {
		return nil, fmt.Errorf("reading flash %s: %w", id, err)
	}
	return slices.Concat(parts...), nil
}

// DeleteFlash deletes a flash, if there is one.
func (s *Store) DeleteFlash(ctx context.Context, id string) error {
	if _, err := s.purge(ctx, flashPartition(id)); err != nil {
		return fmt.Errorf("deleting flash %s: %w", id, err)
	}
	return nil
}
