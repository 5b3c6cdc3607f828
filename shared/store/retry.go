package store

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"feedme/shared/store/table"
)

// ErrChanged means that a record changed after it was read. Read it again and redo the work.
var ErrChanged = table.ErrCondition

// Conflicted reports whether err means that other writers got in the way, so that nothing was written.
func Conflicted(err error) bool {
	return errors.Is(err, ErrChanged) || errors.Is(err, table.ErrContended)
}

// Retry calls attempt again, after a jittered pause, for as long as it is Conflicted: at most tries times.
func Retry(ctx context.Context, tries uint, attempt func() error) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval:     2 * time.Millisecond,
		RandomizationFactor: 1,
		Multiplier:          2,
		MaxInterval:         250 * time.Millisecond,
	}
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		last = attempt()
		if Conflicted(last) {
			return struct{}{}, last
		}
		return struct{}{}, nil // any other outcome is final, and is returned below
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries))
	if err != nil {
		return err
	}
	return last
}

// MaxTries is how often to Retry work that has no queue to fall back on.
const MaxTries = 20

// update changes a record that must exist. Change may be called more than once.
func update[T any](ctx context.Context, s *Store, k table.Key, what string, change func(*T) error) (T, error) {
	var record Versioned[T]
	err := Retry(ctx, MaxTries, func() (err error) {
		record, err = get[T](ctx, s, k, what)
		if err != nil {
			return err
		}
		if err := change(&record.Value); err != nil {
			return err
		}
		return s.commit(ctx, putIf(record.unchanged(), k, record.Value))
	})
	return record.Value, err
}
