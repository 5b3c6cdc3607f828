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

// Try sends one message, in at most 15 seconds. It may be called once.
type Try func(context.Context) Result

// Send tries a message at once.
func (s *Sender) Send(ctx context.Context, to domain.Destination, m Message) Result {
	return s.Prepare(to, m)(ctx)
}

// Prepare does as much for a message as can be done before it is sent.
func (s *Sender) Prepare(to domain.Destination, m Message) Try {
	kind := KindOf(to.Kind)
	switch {
	case kind.Name == "" || kind.Collected:
		result := failure("messages cannot be sent to a destination of kind " + string(to.Kind))
		result.Dead = true
		return endingIn(result)
	case to.Blocked != "":
		return endingIn(failure("the address is " + string(to.Blocked)))
	case kind.Name == domain.Email:
		return s.prepareEmail(to, m)
	}
	return s.preparePost(kind, to, m)
}

func (s *Sender) prepareEmail(to domain.Destination, m Message) Try {
	return func(ctx context.Context) Result {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		return s.mailAlerts(ctx, to, m)
	}
}

// endingIn returns the try of a message that cannot be sent.
func endingIn(failed Result) Try {
	return func(context.Context) Result { return failed }
}
