package feed

import (
	"context"
	"sync"
	"time"

	"feedme/shared/domain"
)

// ErrBusy means that a fetch did not get its turn, behind other requests to the same host or other large feeds.
// The feed has not failed, and should be tried again soon.
var ErrBusy = domain.ErrInvalid.Errorf("other feeds are being fetched ahead of this one; try again in a minute")

const (
	// perHost is how many requests go to one host and port at a time, as many as from a browser.
	perHost = 6
	// A request that nobody is waiting for gives up its place in a host's line after briefWait. The host then
	// counts as slow, and such requests do not wait for it at all, until it answers one within promptAnswer.
	briefWait    = 2 * time.Second
	promptAnswer = 500 * time.Millisecond
)

// hostSlots limits concurrent requests by host. It holds only the hosts that are in use.
type hostSlots struct {
	mu    sync.Mutex
	hosts map[string]*host
}

type host struct {
	slots chan struct{}
	users int // holding a slot or waiting for one
	slow  bool
}

// acquire takes one of a host's slots, or returns ErrBusy. A patient caller waits for as long as ctx allows.
func (h *hostSlots) acquire(ctx context.Context, name string, patient bool) (release func(), err error) {
	target, slow := h.enter(name)
	select {
	case target.slots <- struct{}{}:
		return h.releaser(name, target), nil
	default:
	}

	var giveUp <-chan time.Time
	switch {
	case patient:
	case slow:
		h.leave(name, target, true)
		return nil, ErrBusy
	default:
		giveUp = time.After(briefWait)
	}
	select {
	case target.slots <- struct{}{}:
		return h.releaser(name, target), nil
	case <-giveUp:
	case <-ctx.Done():
	}
	h.leave(name, target, true)
	return nil, ErrBusy
}

func (h *hostSlots) releaser(name string, target *host) func() {
	began := time.Now() // waits are on the real clock
	return func() {
		<-target.slots
		h.mu.Lock()
		target.slow = target.slow && time.Since(began) > promptAnswer
		h.mu.Unlock()
		h.leave(name, target, false)
	}
}

func (h *hostSlots) enter(name string) (target *host, slow bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.hosts == nil {
		h.hosts = map[string]*host{}
	}
	if h.hosts[name] == nil {
		h.hosts[name] = &host{slots: make(chan struct{}, perHost)}
	}
	target = h.hosts[name]
	target.users++
	return target, target.slow
}

func (h *hostSlots) leave(name string, target *host, gaveUp bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	target.slow = target.slow || gaveUp
	target.users--
	if target.users == 0 {
		delete(h.hosts, name)
	}
}
