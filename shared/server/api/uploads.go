package api

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

// maxUnverifiedBytes is how much memory all unverified bodies may hold together.
const maxUnverifiedBytes = 24 << 20

// errCrowdedOut answers a body that was cut off to make room.
var errCrowdedOut = errors.New("too many unverified bodies are arriving at once")

// uploads bounds the bodies that must be read before their sender is known, as a signed webhook's must.
//
// When they outgrow the bound, the largest is cut off. Refusing the newest instead would let a stranger
// who never finishes a few large bodies shut out GitHub, whose bodies are small and are never sent again.
type uploads struct {
	mu    sync.Mutex
	bytes map[*upload]int
	total int
}

// upload is a body that counts what is read from it.
type upload struct {
	io.ReadCloser
	all        *uploads
	connection *http.ResponseController
}

// read is readBody within the bound.
func (u *uploads) read(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	body := &upload{ReadCloser: r.Body, all: u, connection: http.NewResponseController(w)}
	r.Body = body
	u.add(body)
	data, err := readBody(w, r, limit)
	r.Body = body.ReadCloser
	if stillCounted := u.remove(body); !stillCounted {
		return nil, errCrowdedOut
	}
	return data, err
}

func (b *upload) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if !b.all.grow(b, n) {
		return 0, errCrowdedOut
	}
	return n, err
}

func (u *uploads) add(body *upload) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.bytes == nil {
		u.bytes = map[*upload]int{}
	}
	u.bytes[body] = 0
}

// remove stops counting a body. It reports false if the body had been cut off.
func (u *uploads) remove(body *upload) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	size, counted := u.bytes[body]
	u.total -= size
	delete(u.bytes, body)
	return counted
}

// grow counts bytes that have arrived, and makes room for them. It reports whether the body may go on.
func (u *uploads) grow(body *upload, n int) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if _, counted := u.bytes[body]; !counted {
		return false
	}
	u.bytes[body] += n
	u.total += n
	for u.total > maxUnverifiedBytes {
		u.cutOffLargest()
	}
	_, counted := u.bytes[body]
	return counted
}

func (u *uploads) cutOffLargest() {
	var largest *upload
	for body, size := range u.bytes {
		if largest == nil || size > u.bytes[largest] {
			largest = body
		}
	}
	u.total -= u.bytes[largest]
	delete(u.bytes, largest)
	// This ends a read that is waiting. It fails only where bodies arrive whole, as on Lambda.
	_ = largest.connection.SetReadDeadline(time.Now())
}
