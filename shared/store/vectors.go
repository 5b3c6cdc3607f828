package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// VectorRef names the sentence vector of an alert or an example. Vectors can be made again from their texts, so
// they expire with the history, and no backup has them.
type VectorRef struct {
	// Owner is set if the text is one user's alone. The vector is then erased with that user.
	Owner string
	ID    string
}

func ownVectors(team, user string) string { return partition(team, "vectors", user) }

// vectorKey names the encoder, so another encoder's vectors are never read, and only wait to expire.
func vectorKey(team string, ref VectorRef) table.Key {
	id := ref.ID + "@" + domain.Encoder
	if ref.Owner != "" {
		return in(ownVectors(team, ref.Owner), id)
	}
	return one(team, "vector", id)
}

// Vectors returns those of the vectors that are kept.
func (s *Store) Vectors(ctx context.Context, team string, refs []VectorRef) (map[VectorRef][]byte, error) {
	key := func(ref VectorRef) table.Key { return vectorKey(team, ref) }
	vectors, err := getMap[VectorRef, []byte](ctx, s, table.Eventual, refs, key)
	if err != nil {
		return nil, fmt.Errorf("reading %d sentence vectors: %w", len(refs), err)
	}
	return vectors, nil
}

// SaveVectors keeps vectors for as long as the team keeps history.
func (s *Store) SaveVectors(ctx context.Context, team domain.Team, vectors map[VectorRef][]byte) error {
	writes := make([]table.Write, 0, len(vectors))
	for ref, vector := range vectors {
		writes = append(writes, expiring(put(vectorKey(team.ID, ref), vector), team.Expiry(s.now())))
	}
	if err := s.write(ctx, writes...); err != nil {
		return fmt.Errorf("saving %d sentence vectors: %w", len(vectors), err)
	}
	return nil
}

// EraseVectors erases part of the vectors that a user owns, and reports whether none is left.
func (s *Store) EraseVectors(ctx context.Context, team, user string) (bool, error) {
	return s.purge(ctx, ownVectors(team, user))
}
