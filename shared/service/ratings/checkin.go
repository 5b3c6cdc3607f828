package ratings

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

var errNoCheckIn = domain.ErrNotFound.Errorf("this check-in is gone; its link lasts 30 days")

// NoneOfThese gives a thumbs-down to each alert of a check-in that has no thumb. It is safe to repeat. The link must
// have been verified.
func (s *Service) NoneOfThese(ctx context.Context, user domain.User, checkIn link.Link) error {
	requests, err := s.noneOf(ctx, checkIn)
	if err != nil {
		return err
	}
	for _, request := range requests {
		// An alert that has left the history does not spoil the answer about the others.
		if _, err := s.rate(ctx, user, request); err != nil && !errors.Is(err, domain.ErrNotFound) {
			return err
		}
	}
	return nil
}

// noneOf returns the thumbs that "none of these" stands for.
func (s *Service) noneOf(ctx context.Context, checkIn link.Link) ([]domain.ThumbRequest, error) {
	bundle, err := s.Store.Bundle(ctx, checkIn.OutboxRef, checkIn.Subject)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return nil, fmt.Errorf("reading check-in %s: %w", checkIn.Subject, err)
	}
	if len(bundle.Held) == 0 {
		return nil, errNoCheckIn
	}
	requests := make([]domain.ThumbRequest, len(bundle.Held))
	for i, alert := range bundle.Held {
		requests[i] = domain.ThumbRequest{Alert: alert, Thumb: domain.Down, IfUnrated: true}
	}
	return requests, nil
}
