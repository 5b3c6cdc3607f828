package config

import (
	"context"
	"errors"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/reader"
	"feedme/shared/wire"
)

// loadReader returns the user's connection to their reader, or nil. It reads nothing unless they follow one.
func (s *Service) loadReader(ctx context.Context, have setup) (*domain.Reader, error) {
	if have.followed(domain.ReaderSourceID(have.user.Team, have.user.ID)).source.Kind != domain.ReaderAccount {
		return nil, nil
	}
	stored, err := s.Store.Reader(ctx, have.user.Team, have.user.ID)
	if errors.Is(err, domain.ErrNotFound) || stored.Value.Leaving {
		return nil, nil
	}
	return &stored.Value, err
}

func readerSettings(r domain.Reader) wire.ReaderChange { return settingsOf[wire.ReaderChange](r) }

// readerEntry returns the reader section of an export.
func (have setup) readerEntry() *wire.NewReader {
	if have.reader == nil {
		return nil
	}
	return &wire.NewReader{
		URL:          have.reader.Address,
		Username:     have.reader.Username,
		Password:     variable("reader", "password"),
		ReaderChange: difference(readerSettings(domain.Reader{Mode: domain.Auto}), readerSettings(*have.reader)),
	}
}

// planReader connects a reader or changes it. A file never disconnects one, since that asks a question of its own.
func (p *planner) planReader(entry wire.NewReader) error {
	if err := checkNotWrittenOut(entry.Password, "password", "the password"); err != nil {
		return err
	}
	secrets := expansion{variables: p.variables}
	entry.Password = secrets.expand(entry.Password)
	hasPassword, err := p.isComplete(secrets, "password", p.have.reader != nil)
	if err != nil {
		return err
	}
	page, err := p.service.Reader.ParseAddress(entry.URL)
	if err != nil {
		return fieldError{"url", err}
	}
	wanted := domain.Reader{Mode: domain.Auto}
	if err := reader.Apply(&wanted, entry.ReaderChange); err != nil {
		return err
	}
	entry.ReaderChange = readerSettings(wanted)
	connect := func(ctx context.Context, user domain.User) error {
		_, err := p.service.Reader.Connect(ctx, user, entry)
		return err
	}

	old := p.have.reader
	if old == nil {
		p.add(wire.Step{Action: wire.StepAdd, Kind: "reader", Name: page.Host}, connect)
		return nil
	}
	// The file may name any page of the reader, and only a request could tell which API that leads to.
	if _, host, _, _ := splitAddress(old.Address); !strings.EqualFold(host, page.Host) || old.Username != entry.Username {
		return errors.New(`another reader or account is connected; run "feedme reader disconnect" first`)
	}
	change := difference(readerSettings(*old), entry.ReaderChange)
	described := wire.Step{Action: wire.StepChange, Kind: "reader", Name: page.Host, Fields: fieldsOf(change)}
	if hasPassword && entry.Password != strings.TrimSpace(old.Password) {
		described.Fields = append(described.Fields, "password")
		p.add(described, connect)
		return nil
	}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Reader.Change(ctx, user, change)
		return err
	})
	return nil
}
