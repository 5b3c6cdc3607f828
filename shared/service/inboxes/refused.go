package inboxes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service/internal/listing"
	"feedme/shared/source/inbound"
	"feedme/shared/wire"
)

// refuse keeps a request for the inbox's manager to see, since few senders show their answers to anyone.
// It returns the cause, unless keeping it failed.
func (s *Service) refuse(ctx context.Context, inbox domain.Source, request inbound.Request, cause error) error {
	refused := domain.RefusedPush{Time: s.Now(), Cause: cause.Error(), ContentType: request.Header.Get("Content-Type")}
	if len(request.Body) <= domain.MaxRefusedBytes {
		refused.Body = string(request.Body)
	}
	if err := s.Store.SaveRefused(ctx, inbox, refused); err != nil {
		return fmt.Errorf("keeping what inbox %s refused: %w", inbox.ID, err)
	}
	return cmp.Or(s.markRefusing(ctx, inbox), cause)
}

// LastRefused returns the latest request that an inbox could not read.
func (s *Service) LastRefused(ctx context.Context, user domain.User, id string) (domain.RefusedPush, error) {
	inbox, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return domain.RefusedPush{}, err
	}
	return s.Store.Refused(ctx, inbox)
}

// TryMapping shows the alerts that a mapping makes of the request that an inbox last refused. It saves nothing.
func (s *Service) TryMapping(
	ctx context.Context, user domain.User, id string, mapping domain.Mapping,
) (wire.MappingTrial, error) {
	refused, err := s.LastRefused(ctx, user, id)
	if err != nil {
		return wire.MappingTrial{}, err
	}
	if err := inbound.CheckMapping(mapping); err != nil {
		return wire.MappingTrial{}, err
	}
	push, err := readAgain(refused, mapping)
	if err != nil {
		return wire.MappingTrial{}, err
	}
	alerts := listing.Map(push.Alerts, func(p inbound.Pushed) wire.PushedAlert {
		return wire.PushedAlert{
			ID:         p.Key,
			Title:      p.Alert.Title,
			URL:        p.Alert.URL,
			Summary:    p.Alert.Summary,
			Attributes: p.Alert.Attributes,
		}
	})
	return wire.MappingTrial{Items: alerts, Warnings: inbound.MappingWarnings(mapping, push.Alerts)}, nil
}

func readAgain(refused domain.RefusedPush, mapping domain.Mapping) (inbound.Push, error) {
	if refused.Body == "" {
		return inbound.Push{}, domain.ErrInvalid.Errorf(
			"the refused request was empty, or too large to keep; have its sender send it again")
	}
	header := http.Header{"Content-Type": {refused.ContentType}}
	return inbound.Parse(inbound.Request{Header: header, Body: []byte(refused.Body), Mapping: mapping})
}

// AcceptRefused takes in the request that an inbox last refused, by the mapping that the inbox has now.
func (s *Service) AcceptRefused(ctx context.Context, user domain.User, id string) (wire.Pushed, error) {
	inbox, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return wire.Pushed{}, err
	}
	refused, err := s.Store.Refused(ctx, inbox)
	if err != nil {
		return wire.Pushed{}, err
	}
	push, err := readAgain(refused, inbox.Mapping)
	if err != nil {
		return wire.Pushed{}, err
	}
	if push.ConfirmURL != "" { // it was refused because SNS did not answer
		if err := s.Ingest.ConfirmSNS(ctx, push.ConfirmURL); err != nil {
			return wire.Pushed{}, err
		}
	}
	// With a key for each alert, a retry or a second manager at the same moment repeats nothing.
	request := domain.HashID(32, refused.Time.UTC().String(), refused.Body)
	for i := range push.Alerts {
		if push.Alerts[i].Key == "" {
			push.Alerts[i].Key = fmt.Sprint(request, "-", i)
		}
	}
	accepted, err := s.Ingest.Push(ctx, inbox, push.Alerts)
	if err != nil {
		return wire.Pushed{}, err
	}
	if err := s.markWorking(ctx, inbox); err != nil {
		return wire.Pushed{}, err
	}
	if err := s.Store.ForgetRefused(ctx, inbox, refused); err != nil {
		return wire.Pushed{}, fmt.Errorf("forgetting what inbox %s refused: %w", inbox.ID, err)
	}
	return wire.Pushed{Accepted: accepted, Ignored: len(push.Alerts) - accepted}, nil
}

// DiscardRefused forgets the request that an inbox last refused, and no longer counts the inbox as failing.
func (s *Service) DiscardRefused(ctx context.Context, user domain.User, id string) error {
	inbox, err := s.managedInbox(ctx, user, id)
	if err != nil {
		return err
	}
	if err := s.markWorking(ctx, inbox); err != nil {
		return err
	}
	refused, err := s.Store.Refused(ctx, inbox)
	if errors.Is(err, domain.ErrNotFound) { // it has expired, or a second manager was quicker
		return nil
	}
	if err != nil {
		return err
	}
	return s.Store.ForgetRefused(ctx, inbox, refused)
}
