package notify

import (
	"context"
	"net/http"
	"time"

	"feedme/shared/domain"
)

const sendTimeout = 15 * time.Second

// Sender sends messages. It is safe for concurrent use.
type Sender struct {
	client http.Client
	relay  Relay
	now    func() time.Time
}

// NewSender returns a Sender that uses client's transport. It follows no redirect, which would
// turn the POST into a GET or hand the message to another host.
func NewSender(client *http.Client, relay Relay, now func() time.Time) *Sender {
	s := &Sender{client: *client, relay: relay, now: now}
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s
}

// Send tries once, for at most 15 seconds.
func (s *Sender) Send(ctx context.Context, to domain.Destination, m Message) Result {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()

	kind := KindOf(to.Kind)
	switch {
	case kind.Name == "" || kind.Collected:
		result := failure("messages cannot be sent to a destination of kind " + string(to.Kind))
		result.Dead = true
		return result
	case to.Blocked != "":
		return failure("the address is " + string(to.Blocked))
	case kind.Name == domain.Email:
		return s.mailAlerts(ctx, to, m)
	}
	return s.post(ctx, kind, to, m)
}
