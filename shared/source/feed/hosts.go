package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"feedme/shared/domain"
)

// ErrBusy means that a fetch ran out of time behind other requests to the same host. The feed has not
// failed, and should be tried again soon.
var ErrBusy = domain.ErrInvalid.Errorf("other feeds on the same host are being fetched; try again in a minute")

// perHost is how many requests go to one host and port at a time, as many as from a browser.
const perHost = 6

// hostSlots limits concurrent requests by host. It holds only the hosts that are in use.
type hostSlots struct {
	mu    sync.Mutex
	hosts map[string]*slots
}

type slots struct {
	taken chan struct{}
	users int // holding or waiting
}

// acquire waits for a slot. It reports as late a wait that used up over half of the time that ctx had left.
func (h *hostSlots) acquire(ctx context.Context, host string) (release func(), late bool, err error) {
	h.mu.Lock()
	if h.hosts == nil {
		h.hosts = map[string]*slots{}
	}
	s := h.hosts[host]
	if s == nil {
		s = &slots{taken: make(chan struct{}, perHost)}
		h.hosts[host] = s
	}
	s.users++
	h.mu.Unlock()
	leave := func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if s.users--; s.users == 0 {
			delete(h.hosts, host)
		}
	}

	began := time.Now() // deadlines are on the real clock
	select {
	case s.taken <- struct{}{}:
		deadline, limited := ctx.Deadline()
		return func() { <-s.taken; leave() }, limited && time.Since(began) > time.Until(deadline), nil
	case <-ctx.Done():
		leave()
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, false, ctx.Err()
		}
		return nil, false, ErrBusy
	}
}
