//go:build !unix

package main

import "time"

var began = time.Now()

// processorTime is the time on the clock, as the simulation never waits.
func processorTime() time.Duration { return time.Since(began) }
