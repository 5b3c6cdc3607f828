package operator

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// Depths reports on the queues, for the operator.
func (s *Service) Depths(ctx context.Context) ([]wire.Depth, error) {
	depths, err := s.Queues.Depths(ctx)
	return listing.Map(depths, func(d queue.Depth) wire.Depth {
		return wire.Depth{Queue: string(d.Queue), Waiting: d.Waiting, Running: d.Running, Dead: d.Dead}
	}), err
}

func checkQueue(name queue.Name) error {
	if !slices.Contains(queue.Names, name) {
		return domain.ErrNotFound.Errorf("there is no such queue; they are %v", queue.Names)
	}
	return nil
}

// DeadLetters shows messages that kept failing, for the operator.
func (s *Service) DeadLetters(ctx context.Context, name queue.Name, limit int) ([]wire.DeadLetter, error) {
	if err := checkQueue(name); err != nil {
		return nil, err
	}
	letters, err := s.Queues.DeadLetters(ctx, name, limit)
	return listing.Map(letters, func(letter queue.DeadLetter) wire.DeadLetter { return wire.DeadLetter(letter) }), err
}

// ResendDeadLetters gives a queue's dead letters new tries, for the operator.
func (s *Service) ResendDeadLetters(ctx context.Context, name queue.Name) (wire.Resent, error) {
	if err := checkQueue(name); err != nil {
		return wire.Resent{}, err
	}
	n, err := s.Queues.Resend(ctx, name)
	return wire.Resent{Resent: n}, err
}
