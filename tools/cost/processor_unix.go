//go:build unix

package main

import (
	"syscall"
	"time"
)

// processorTime is what this process has used, which a busy machine changes little.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a wrong argument
	return time.Duration(usage.Utime.Nano())
}
