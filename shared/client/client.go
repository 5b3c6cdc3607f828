// Package client calls FeedMe's HTTP API. Each route is a method of Client, in the file of its subject, and takes
// and returns the types of package wire. A refusal comes back as a *wire.Problem, in which errors.Is finds
// the domain.Refusal that the server gave.
//
// Beneath the methods are Call and List, which speak JSON, and Raw, which sends one request.
package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
)

// Client is one token's view of one deployment.
type Client struct {
	BaseURL string
	Token   string
	// As, if set, names a shared channel to act for.
	As string
	// Team is the team whose users and ratings the operator's token means. Empty for the default team.
	Team string
}

// None is the answer of a call that has none.
type None struct{}

// Call sends in as JSON, unless it is nil or bytes already, and decodes the answer.
func Call[Out any](ctx context.Context, c Client, method, path string, in any) (Out, error) {
	var out Out
	body, err := encode(in)
	if err != nil {
		return out, fmt.Errorf("encode a request: %w", err)
	}
	answer, err := c.Raw(ctx, method, path, body)
	if err != nil || len(answer) == 0 {
		return out, err
	}
	if err := json.Unmarshal(answer, &out); err != nil {
		return out, fmt.Errorf("%s did not answer as FeedMe does; check the address", c.BaseURL)
	}
	return out, nil
}

func encode(in any) ([]byte, error) {
	switch in := in.(type) {
	case nil:
		return nil, nil
	case []byte:
		return in, nil
	default:
		return json.Marshal(in)
	}
}

// do is Call for a route with no body in its request or its answer.
func (c Client) do(ctx context.Context, method, path string) error {
	_, err := Call[None](ctx, c, method, path, nil)
	return err
}

// pathOf fills each %s of a path with a value, escaped so that it stays one segment.
func pathOf(format string, values ...string) string {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = url.PathEscape(value)
	}
	return fmt.Sprintf(format, escaped...)
}
