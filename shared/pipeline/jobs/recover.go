package jobs

import (
	"fmt"
	"runtime/debug"
)

// Recovering runs a step and turns its panic into an error, so that one bad message fails alone.
func Recovering(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return step()
}
