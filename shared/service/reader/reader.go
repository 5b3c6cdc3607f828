// Package reader connects and disconnects a user's feed reader, and keeps the connection's settings. Package
// pipeline/reader does the work in between.
package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/service/feeds"
	"feedme/shared/service/internal/edit"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service manages connections to feed readers.
type Service struct {
	Store  *store.Store
	Ingest *ingest.Step
	// AllowPrivate lets a reader be on a private or loopback address.
	AllowPrivate bool

	Feeds *feeds.Service
}

// Get returns a user's connection, or domain.ErrNotFound.
func (s *Service) Get(ctx context.Context, user domain.User) (wire.Reader, error) {
	stored, err := s.Store.Reader(ctx, user.Team, user.ID)
	if err != nil {
		return wire.Reader{}, err
	}
	progress, err := s.Store.ReaderProgress(ctx, user.Team, user.ID)
	if err != nil {
		return wire.Reader{}, err
	}
	subs, err := s.Feeds.Subscriptions(ctx, user)
	if err != nil {
		return wire.Reader{}, err
	}
	reader := stored.Value
	view := wire.Reader{
		Product:       reader.Product,
		URL:           reader.Address,
		Username:      reader.Username,
		Connected:     reader.Connected,
		Mode:          reader.Mode,
		MarkTellings:  reader.MarkTellings,
		Examples:      progress.Examples,
		StarsWaiting:  len(progress.ToImport),
		Disconnecting: reader.Leaving,
	}
	for _, sub := range subs {
		switch sub.Kind {
		case domain.ReaderFeed:
			view.Feeds++
		case domain.ReaderAccount:
			view.Subscription = sub.ID
			view.Every = sub.Every
			view.Health = sub.Health
		}
	}
	return view, nil
}

// Apply checks a change, and applies it to a connection.
func Apply(reader *domain.Reader, change wire.ReaderChange) error {
	edit.Set(&reader.Mode, change.Mode)
	edit.Set(&reader.MarkTellings, change.MarkTellings)
	if !slices.Contains([]domain.Mode{domain.Auto, domain.Shadow, domain.Unfiltered}, reader.Mode) {
		return domain.ErrInvalid.Errorf("a reader's mode must be auto, shadow or unfiltered")
	}
	return nil
}

// Change changes a connection's settings. A new mode becomes that of each of its feeds.
func (s *Service) Change(ctx context.Context, user domain.User, change wire.ReaderChange) (wire.Reader, error) {
	stored, err := s.Store.Reader(ctx, user.Team, user.ID)
	if err != nil {
		return wire.Reader{}, err
	}
	changed := stored.Value
	if err := Apply(&changed, change); err != nil {
		return wire.Reader{}, err
	}
	if changed == stored.Value {
		return s.Get(ctx, user)
	}
	// The feeds go first, so that the repeat of a request that failed midway still has a change to make.
	if changed.Mode != stored.Value.Mode {
		if err := s.setModes(ctx, user, changed.Mode); err != nil {
			return wire.Reader{}, err
		}
	}
	err = s.Store.UpdateReader(ctx, user.Team, user.ID, func(r *domain.Reader) error { return Apply(r, change) })
	if err != nil {
		return wire.Reader{}, err
	}
	return s.Get(ctx, user)
}

func (s *Service) setModes(ctx context.Context, user domain.User, mode domain.Mode) error {
	subs, err := s.Feeds.Subscriptions(ctx, user)
	if err != nil {
		return err
	}
	request := wire.SeveralChange{Change: wire.SubscriptionChange{Mode: &mode}}
	for _, sub := range subs {
		if sub.Kind == domain.ReaderFeed && sub.Mode != mode {
			request.IDs = append(request.IDs, sub.ID)
		}
	}
	if len(request.IDs) == 0 {
		return nil
	}
	_, err = s.Feeds.ChangeSubscriptions(ctx, user, request)
	return err
}

// Refresh polls a user's reader now.
func (s *Service) Refresh(ctx context.Context, user domain.User) (wire.Refreshed, error) {
	fresh, err := s.Ingest.SyncReader(ctx, user)
	return wire.Refreshed{New: fresh}, err
}

// Disconnect ends a connection. Nothing is marked read from then on, but marking entries unread again takes as long
// as the reader does. To give that up, disconnect again without it.
func (s *Service) Disconnect(
	ctx context.Context, user domain.User, request wire.Disconnection,
) (wire.Disconnected, error) {
	err := s.Store.UpdateReader(ctx, user.Team, user.ID, func(r *domain.Reader) error {
		r.Leaving = true
		r.Unmark = request.MarkUnread
		return nil
	})
	if err != nil {
		return wire.Disconnected{}, err
	}
	if !request.MarkUnread { // then the reader is not needed, so its failures must not hold up the rest
		if err := s.forgetFailures(ctx, user); err != nil {
			return wire.Disconnected{}, err
		}
	}

	_, err = s.Ingest.SyncReader(ctx, user)
	if errors.Is(err, domain.ErrInvalid) {
		return wire.Disconnected{Error: err.Error()}, nil
	}
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return wire.Disconnected{}, fmt.Errorf("disconnecting the reader of user %s: %w", user.ID, err)
	}
	_, err = s.Store.Reader(ctx, user.Team, user.ID)
	if errors.Is(err, domain.ErrNotFound) {
		return wire.Disconnected{Finished: true}, nil
	}
	return wire.Disconnected{}, err
}

func (s *Service) forgetFailures(ctx context.Context, user domain.User) error {
	account := domain.ReaderSourceID(user.Team, user.ID)
	_, err := s.Store.UpdateSource(ctx, user.Team, account, func(source *domain.Source) error {
		source.Poll = domain.PollState{}
		source.Warned = nil
		return nil
	})
	if errors.Is(err, domain.ErrNotFound) { // a poll has finished disconnecting already
		return nil
	}
	return err
}
