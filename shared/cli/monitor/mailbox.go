package monitor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Mailbox is the Server that collects a desktop destination's messages through the API.
type Mailbox struct {
	API client.Client
	// Name is the destination's. If the user has none of this name, it is made, and Say tells them so.
	Name string
	Say  func(string)

	// id is found at the first poll that reaches the server, which may not be up when a desktop starts.
	id string
}

func (m *Mailbox) findOrCreate(ctx context.Context) (wire.Destination, error) {
	all, err := m.API.Destinations(ctx)
	if err != nil {
		return wire.Destination{}, err
	}
	for _, d := range all {
		if d.ID == m.Name || strings.EqualFold(d.Name, m.Name) {
			return d, nil
		}
	}
	request := wire.NewDestination{Kind: domain.Desktop}
	request.Name = &m.Name
	created, err := m.API.CreateDestination(ctx, request)
	if err != nil {
		return wire.Destination{}, err
	}
	m.Say(fmt.Sprintf("Added the destination %q.", created.Name))
	return created, nil
}

// Messages implements Server.
func (m *Mailbox) Messages(ctx context.Context) ([]wire.Message, error) {
	if m.id == "" {
		d, err := m.findOrCreate(ctx)
		if err != nil {
			return nil, err
		}
		if d.Kind != domain.Desktop {
			return nil, domain.ErrInvalid.Errorf("%q is a %s destination; give the monitor another --name",
				d.Name, d.Kind)
		}
		m.id = d.ID
	}
	messages, err := m.API.Messages(ctx, m.id)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, domain.ErrNotFound.Errorf(
			"the destination %q was deleted; start the monitor again to make a new one", m.Name)
	}
	return messages, err
}

// Acknowledge implements Server.
func (m *Mailbox) Acknowledge(ctx context.Context, id string) error {
	return m.API.AcknowledgeMessage(ctx, m.id, id)
}

// Rate implements Server.
func (m *Mailbox) Rate(ctx context.Context, alert string, rating int) error {
	_, err := m.API.Rate(ctx, alert, wire.NewRating{Rating: domain.Thumb(rating)})
	return err
}

// Opened implements Server.
func (m *Mailbox) Opened(ctx context.Context, alert string) error {
	return m.API.Open(ctx, alert)
}
