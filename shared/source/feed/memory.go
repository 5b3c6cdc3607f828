package feed

import (
	"context"
	"io"
	"strings"
	"time"

	"feedme/shared/domain"
)

// sizeClasses bound the bytes in flight. A body's size is unknown until it has been read, so a body takes a slot
// of each class as it grows past it, and waits if there is none. The last class has room for the largest feed.
// Slots are taken in one order, so the waits cannot deadlock, and a small feed never waits for a large one.
var sizeClasses = []struct{ over, slots int }{
	{over: 16 << 10, slots: 256},
	{over: 128 << 10, slots: 24},
	{over: 512 << 10, slots: 6},
	{over: 2 << 20, slots: 2},
}

// memorySlots has the taken slots of each size class.
type memorySlots []chan struct{}

func newMemorySlots() memorySlots {
	slots := make(memorySlots, len(sizeClasses))
	for i, class := range sizeClasses {
		slots[i] = make(chan struct{}, class.slots)
	}
	return slots
}

// reservation is the memory that one body holds, from when it is read until its entries are stored.
type reservation struct {
	slots  memorySlots
	held   int // classes, from the smallest
	waited time.Duration
}

// grow makes room for a body of a size, or returns ErrBusy if ctx ends first.
func (r *reservation) grow(ctx context.Context, size int) error {
	for r.held < len(sizeClasses) && size > sizeClasses[r.held].over {
		began := time.Now() // waits are on the real clock
		select {
		case r.slots[r.held] <- struct{}{}:
			r.held++
			r.waited += time.Since(began)
		case <-ctx.Done():
			return ErrBusy
		}
	}
	return nil
}

// release may be called more than once, and on nil.
func (r *reservation) release() {
	for r != nil && r.held > 0 {
		r.held--
		<-r.slots[r.held]
	}
}

// read reads a body of up to domain.MaxFeedBytes, a size class at a time.
func (r *reservation) read(ctx context.Context, from io.Reader) (string, error) {
	// Up to smallBody, a buffer grows as the bytes come. Past it, that would leave several times the size as garbage.
	const smallBody = 128 << 10
	buffer := make([]byte, sizeClasses[0].over)
	body := new(strings.Builder)
	for class := 0; class <= len(sizeClasses); class++ {
		limit := domain.MaxFeedBytes
		if class < len(sizeClasses) {
			limit = sizeClasses[class].over
		}
		if err := r.grow(ctx, body.Len()); err != nil {
			return "", err
		}
		if limit > smallBody {
			read := body.String()
			body.Reset()
			body.Grow(limit + 1)
			body.WriteString(read)
		}
		_, err := io.CopyBuffer(body, io.LimitReader(from, int64(limit+1-body.Len())), buffer)
		if err != nil || body.Len() <= limit {
			return body.String(), err
		}
	}
	return "", errTooLarge
}
