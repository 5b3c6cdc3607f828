package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// usage is what a process has used so far. It is zero where there is no /proc.
type usage struct {
	cpu time.Duration
	// ownMB is the most memory of its own that it had. residentMB adds the pages of the data, the model and
	// the binary that it had mapped, which are the kernel's cache and are given back on demand.
	ownMB, residentMB int64
}

func (u usage) memory() string {
	return fmt.Sprintf("peak %d MB (%d MB with mapped files)", u.ownMB, u.residentMB)
}

// memoryWatch samples a process's own memory, whose peak the kernel does not keep.
type memoryWatch struct {
	peakMB atomic.Int64
	stop   context.CancelFunc
}

func watchMemory(pid int) *memoryWatch {
	ctx, stop := context.WithCancel(context.Background())
	watch := &memoryWatch{stop: stop}
	go func() {
		for ctx.Err() == nil {
			watch.peakMB.Store(max(watch.peakMB.Load(), megabytes(pid, "RssAnon")))
			time.Sleep(50 * time.Millisecond)
		}
	}()
	return watch
}

// megabytes reads a field of a process's status.
func megabytes(pid int, field string) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}

func (s *server) usage() usage {
	pid := s.process.Process.Pid
	u := usage{ownMB: s.memory.peakMB.Load(), residentMB: megabytes(pid, "VmHWM")}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(stat)); len(fields) > 14 {
		userTicks, _ := strconv.Atoi(fields[13])
		systemTicks, _ := strconv.Atoi(fields[14])
		u.cpu = time.Duration(userTicks+systemTicks) * 10 * time.Millisecond
	}
	return u
}
