package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// server is a feedme serve with its default settings, on a new data folder.
type server struct {
	operator client.Client
	users    []client.Client
	process  *exec.Cmd
	data     string
	ownMB    atomic.Int64
}

// withServer runs do against a server that has n users.
func withServer(ctx context.Context, n int, do func(*server) error) (err error) {
	s := &server{operator: client.Client{Token: domain.RandomID(40)}}
	if s.data, err = os.MkdirTemp("", "feedme-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.data)) }()
	s.process = exec.CommandContext(ctx, *binary, "serve", "--data", s.data, "--listen", "127.0.0.1:0", "--allow-private")
	s.process.Env = append(os.Environ(), "FEEDME_OPERATOR_TOKEN="+s.operator.Token)
	var log strings.Builder
	s.process.Stderr = &log
	output, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, s.process.Process.Signal(os.Interrupt), s.process.Wait()); err != nil {
			err = fmt.Errorf("%w\n%s", err, &log)
		}
	}()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go s.watchMemory(watching)
	greeting, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
	s.operator.BaseURL = regexp.MustCompile(`http://[\d.:]+`).FindString(greeting)
	for i := range n {
		user, err := post[wire.User](ctx, s.operator, "/v1/users", wire.NewUser{Name: fmt.Sprint("user", i)})
		if err != nil {
			return err
		}
		s.users = append(s.users, client.Client{BaseURL: s.operator.BaseURL, Token: user.Token})
	}
	return do(s)
}

func post[Out any](ctx context.Context, c client.Client, path string, in any) (Out, error) {
	return client.Call[Out](ctx, c, http.MethodPost, path, in)
}

// idle waits until the queues are empty.
func (s *server) idle(ctx context.Context) error {
	for tick := time.Tick(50 * time.Millisecond); ; <-tick {
		depths, err := client.List[queue.Depth](ctx, s.operator, "/v1/queues", 0)
		if err != nil || !slices.ContainsFunc(depths, func(d queue.Depth) bool { return d.Waiting+d.Running > 0 }) {
			return err
		}
	}
}

// usage is what a process has used so far. It is zero where there is no /proc.
type usage struct {
	cpu time.Duration
	// ownMB is the most memory of its own that it had. residentMB adds the pages of the data files and
	// the binary that it had mapped, which are the kernel's cache and are given back on demand.
	ownMB, residentMB int64
}

func (u usage) memory() string {
	return fmt.Sprintf("peak %d MB (%d MB with mapped files)", u.ownMB, u.residentMB)
}

// watchMemory samples the process's own memory, whose peak the kernel does not keep, until ctx ends.
func (s *server) watchMemory(ctx context.Context) {
	for tick := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-tick {
		s.ownMB.Store(max(s.ownMB.Load(), s.megabytes("RssAnon")))
	}
}

func (s *server) megabytes(field string) (n int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	_, _ = fmt.Sscan(rest, &n)
	return n * 1024 / 1e6
}

func (s *server) usage() (u usage) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
	if fields := strings.Fields(string(stat)); len(fields) > 14 {
		user, _ := strconv.Atoi(fields[13])
		system, _ := strconv.Atoi(fields[14])
		u.cpu = time.Duration(user+system) * 10 * time.Millisecond
	}
	u.ownMB, u.residentMB = s.ownMB.Load(), s.megabytes("VmHWM")
	return u
}
