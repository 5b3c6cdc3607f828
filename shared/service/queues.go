package service

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/queue"
)

// Depths reports on the queues, for the operator.
func (s *Service) Depths(ctx context.Context) ([]queue.Depth, error) { return s.queues.Depths(ctx) }

func checkQueue(name queue.Name) error {
	if !slices.Contains(queue.Names, name) {
		return domain.ErrNotFound.Errorf("there is no such queue; they are %v", queue.Names)
	}
	return nil
}

// DeadLetters shows messages that kept failing, for the operator.
func (s *Service) DeadLetters(ctx context.Context, name queue.Name, limit int) ([]queue.DeadLetter, error) {
	if err := checkQueue(name); err != nil {
		return nil, err
	}
	return s.queues.DeadLetters(ctx, name, limit)
}

// Resent counts the dead letters that went back to their queue.
type Resent struct {
	Resent int `json:"resent"`
}

// ResendDeadLetters gives a queue's dead letters new tries, for the operator.
func (s *Service) ResendDeadLetters(ctx context.Context, name queue.Name) (Resent, error) {
	if err := checkQueue(name); err != nil {
		return Resent{}, err
	}
	n, err := s.queues.Resend(ctx, name)
	return Resent{n}, err
}
