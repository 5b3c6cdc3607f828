package inboxes

import (
	"context"
	"errors"
	"fmt"

	"feedme/shared/domain"
)

// An inbox is failing from a request that it cannot read until one that it can, until its mapping reads the
// refused one, or until that is discarded. It keeps this where a feed keeps its failures, so every list of sources
// shows it. Only a change of state is written, so that a push costs no more.

// refusingError leaves out the cause, which may quote the request: followers may not see that.
const refusingError = "it refused its latest request, which it could not read"

func isRefusing(inbox domain.Source) bool { return inbox.Poll.Failures > 0 }

func (s *Service) markRefusing(ctx context.Context, inbox domain.Source) error {
	if isRefusing(inbox) {
		return nil
	}
	return s.setHealth(ctx, inbox, domain.PollState{Failures: 1, FailingSince: s.Now(), Error: refusingError})
}

func (s *Service) markWorking(ctx context.Context, inbox domain.Source) error {
	if !isRefusing(inbox) {
		return nil
	}
	return s.setHealth(ctx, inbox, domain.PollState{})
}

func (s *Service) setHealth(ctx context.Context, inbox domain.Source, health domain.PollState) error {
	_, err := s.Store.UpdateSource(ctx, inbox.Team, inbox.ID, func(stored *domain.Source) error {
		stored.Poll = health
		return nil
	})
	if err != nil {
		return fmt.Errorf("noting the health of inbox %s: %w", inbox.ID, err)
	}
	return nil
}

// checkMended marks an inbox as working if its mapping now reads the request that it refused. Once that request has
// expired, there is nothing to hold against a change.
func (s *Service) checkMended(ctx context.Context, inbox domain.Source) error {
	if !isRefusing(inbox) {
		return nil
	}
	refused, err := s.Store.Refused(ctx, inbox)
	if errors.Is(err, domain.ErrNotFound) {
		return s.markWorking(ctx, inbox)
	}
	if err != nil {
		return err
	}
	if _, unreadable := readAgain(refused, inbox.Mapping); unreadable == nil {
		return s.markWorking(ctx, inbox)
	}
	return nil
}
