package reader

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/source/greader"
	"feedme/shared/wire"
)

// connectTimeout fits the 30 s that API Gateway allows.
const connectTimeout = 25 * time.Second

// Connect tries a reader and connects it. If that reader is connected already, it tries and replaces the password.
func (s *Service) Connect(ctx context.Context, user domain.User, request wire.NewReader) (wire.Reader, error) {
	limited, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	err := s.connect(limited, user, request)
	if failure, ok := errors.AsType[*greader.Error](err); ok {
		return wire.Reader{}, domain.ErrInvalid.Errorf("the reader cannot be connected: %s", failure.Cause)
	}
	if err != nil {
		return wire.Reader{}, err
	}
	return s.Change(ctx, user, request.ReaderChange)
}

func (s *Service) connect(ctx context.Context, user domain.User, request wire.NewReader) error {
	reader := domain.Reader{
		Team:     user.Team,
		User:     user.ID,
		Username: strings.TrimSpace(request.Username),
		Password: request.Password,
		Mode:     domain.Auto,
	}
	if err := Apply(&reader, request.ReaderChange); err != nil {
		return err
	}
	page, err := s.ParseAddress(request.URL)
	if err != nil {
		return err
	}
	if reader.Username == "" || reader.Password == "" {
		return domain.ErrInvalid.Errorf("give the username and the API password that you set in your reader")
	}
	reader.Address, reader.Product, err = greader.Find(ctx, s.Ingest.Reader.Client, page)
	if err != nil && !strings.Contains(request.URL, "://") {
		return domain.ErrInvalid.Errorf("no reader was found with https:// before the address: %v", err)
	}
	if err != nil {
		return err
	}

	stored, err := s.Store.Reader(ctx, user.Team, user.ID)
	switch {
	case errors.Is(err, domain.ErrNotFound):
		return s.Ingest.Reader.Connect(ctx, reader)
	case err != nil:
		return err
	case stored.Value.Address != reader.Address || stored.Value.Username != reader.Username:
		// Another account numbers its entries differently, so what is on record would be about the wrong ones.
		return domain.ErrExists.Errorf("another reader or account is connected; disconnect it first")
	default:
		return s.replacePassword(ctx, reader)
	}
}

// ParseAddress checks the address of a reader as a person gives it, perhaps without its scheme.
func (s *Service) ParseAddress(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if address == "" {
		return nil, domain.ErrInvalid.Errorf("give the address at which you open your reader")
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	page, err := outbound.CheckURL(address, s.AllowPrivate)
	if err == nil && page.User != nil {
		return nil, domain.ErrInvalid.Errorf("give the reader's address without a username or a password in it")
	}
	return page, err
}

func (s *Service) replacePassword(ctx context.Context, reader domain.Reader) error {
	if _, err := greader.SignIn(ctx, s.Ingest.Reader.Client, reader); err != nil {
		return err
	}
	err := s.Store.UpdateReader(ctx, reader.Team, reader.User, func(stored *domain.Reader) error {
		stored.Password = reader.Password
		return nil
	})
	if err != nil {
		return err
	}
	// The old password's failures have put off the next poll, perhaps by hours.
	_, err = s.Ingest.SyncReader(ctx, domain.User{Team: reader.Team, ID: reader.User})
	return err
}
