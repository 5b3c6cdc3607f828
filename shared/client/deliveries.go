package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Deliveries lists a destination's deliveries, latest first.
func (c Client) Deliveries(ctx context.Context, destination string, options ListOptions) ([]wire.Delivery, error) {
	return listWith[wire.Delivery](ctx, c, pathOf("/v1/destinations/%s/deliveries", destination), options)
}

// Resend sends a delivery again.
func (c Client) Resend(ctx context.Context, destination, alert string) error {
	return c.do(ctx, http.MethodPost, pathOf("/v1/destinations/%s/deliveries/%s/resend", destination, alert))
}

// Messages returns the oldest messages that wait for a desktop. They stay until they are acknowledged.
func (c Client) Messages(ctx context.Context, destination string) ([]wire.Message, error) {
	return List[wire.Message](ctx, c, pathOf("/v1/destinations/%s/messages", destination), 0)
}

// AcknowledgeMessage removes a message that a desktop has shown.
func (c Client) AcknowledgeMessage(ctx context.Context, destination, message string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/destinations/%s/messages/%s", destination, message))
}
