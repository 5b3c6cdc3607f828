package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Destinations lists the user's destinations with their health.
func (c Client) Destinations(ctx context.Context) ([]wire.Destination, error) {
	return List[wire.Destination](ctx, c, "/v1/destinations", 0)
}

// Destination returns one destination.
func (c Client) Destination(ctx context.Context, id string) (wire.Destination, error) {
	return Call[wire.Destination](ctx, c, http.MethodGet, pathOf("/v1/destinations/%s", id), nil)
}

// CreateDestination adds a destination.
func (c Client) CreateDestination(ctx context.Context, request wire.NewDestination) (wire.Destination, error) {
	return Call[wire.Destination](ctx, c, http.MethodPost, "/v1/destinations", request)
}

// ChangeDestination changes a destination.
func (c Client) ChangeDestination(
	ctx context.Context, id string, change wire.DestinationChange,
) (wire.Destination, error) {
	return Call[wire.Destination](ctx, c, http.MethodPatch, pathOf("/v1/destinations/%s", id), change)
}

// DeleteDestination removes a destination, with what waits for it.
func (c Client) DeleteDestination(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/destinations/%s", id))
}

// ReplaceSecret revokes the links that were sent to a destination, and replaces a webhook's secret.
func (c Client) ReplaceSecret(ctx context.Context, id string) (wire.Destination, error) {
	return Call[wire.Destination](ctx, c, http.MethodPost, pathOf("/v1/destinations/%s/secret", id), nil)
}

// TestDestination sends a test message.
func (c Client) TestDestination(ctx context.Context, id string) (wire.TestResult, error) {
	return Call[wire.TestResult](ctx, c, http.MethodPost, pathOf("/v1/destinations/%s/test", id), nil)
}

// SendConfirmation mails the link that confirms an e-mail destination again.
func (c Client) SendConfirmation(ctx context.Context, id string) (wire.TestResult, error) {
	return Call[wire.TestResult](ctx, c, http.MethodPost, pathOf("/v1/destinations/%s/confirmation", id), nil)
}

// Resume ends a destination's pause.
func (c Client) Resume(ctx context.Context, id string) (wire.Destination, error) {
	return Call[wire.Destination](ctx, c, http.MethodPost, pathOf("/v1/destinations/%s/resume", id), nil)
}

// Deliveries lists a destination's deliveries, latest first.
func (c Client) Deliveries(ctx context.Context, destination string, options ListOptions) ([]wire.Delivery, error) {
	return listWith[wire.Delivery](ctx, c, pathOf("/v1/destinations/%s/deliveries", destination), options)
}

// Resend sends a delivery again.
func (c Client) Resend(ctx context.Context, destination, alert string) error {
	return c.do(ctx, http.MethodPost, pathOf("/v1/destinations/%s/deliveries/%s/resend", destination, alert))
}

// ResendFailed sends again every delivery that a destination gave up.
func (c Client) ResendFailed(ctx context.Context, destination string) error {
	return c.do(ctx, http.MethodPost, pathOf("/v1/destinations/%s/resend", destination))
}

// Messages returns the oldest messages that wait for a desktop. They stay until they are acknowledged.
func (c Client) Messages(ctx context.Context, destination string) ([]wire.Message, error) {
	return List[wire.Message](ctx, c, pathOf("/v1/destinations/%s/messages", destination), 0)
}

// AcknowledgeMessage removes a message that a desktop has shown.
func (c Client) AcknowledgeMessage(ctx context.Context, destination, message string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/destinations/%s/messages/%s", destination, message))
}
