package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// setup says how a server differs from its defaults.
type setup struct {
	users      int
	meaningOff bool
	// binary replaces the one of the -feedme flag.
	binary string
}

// server is a feedme serve on a new data folder.
type server struct {
	operator client.Client
	users    []client.Client
	data     string
	process  *exec.Cmd
	log      strings.Builder
	memory   *memoryWatch
}

// withServer runs do against a server of its own.
func withServer(ctx context.Context, how setup, do func(*server) error) (err error) {
	s := &server{operator: client.Client{Token: domain.RandomID(40)}}
	if s.data, err = os.MkdirTemp("", "feedme-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.data)) }()

	how.binary = cmp.Or(how.binary, *binary)
	output, err := s.start(ctx, how)
	if err != nil {
		return fmt.Errorf("starting %s: %w", how.binary, err)
	}
	defer func() {
		if err = errors.Join(err, s.stop()); err != nil {
			err = fmt.Errorf("%w\n%s", err, &s.log)
		}
	}()
	if err := s.connect(ctx, output, how.users); err != nil {
		return err
	}
	return do(s)
}

func (s *server) start(ctx context.Context, how setup) (output io.Reader, err error) {
	args := []string{"serve", "--data", s.data, "--listen", "127.0.0.1:0", "--allow-private"}
	if how.meaningOff {
		args = append(args, "--meaning", "off")
	}
	s.process = exec.CommandContext(ctx, how.binary, args...)
	s.process.Env = append(os.Environ(), "FEEDME_OPERATOR_TOKEN="+s.operator.Token)
	s.process.Stderr = &s.log
	if output, err = s.process.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	s.memory = watchMemory(s.process.Process.Pid)
	return output, nil
}

func (s *server) stop() error {
	s.memory.stop()
	return errors.Join(s.process.Process.Signal(os.Interrupt), s.process.Wait())
}

// connect reads the server's address from its greeting, adds users, and waits for the sentence model.
func (s *server) connect(ctx context.Context, output io.Reader, users int) error {
	greeting, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("reading the server's greeting: %w", err)
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
	s.operator.BaseURL = regexp.MustCompile(`http://[\d.:]+`).FindString(greeting)
	for i := range users {
		user, err := s.operator.CreateUser(ctx, wire.NewUser{Name: fmt.Sprint("user", i), Admin: i == 0})
		if err != nil {
			return err
		}
		s.users = append(s.users, client.Client{BaseURL: s.operator.BaseURL, Token: user.Token})
	}
	return until(func() (bool, error) {
		model, err := s.users[0].Model(ctx)
		return model.Meaning != "loading", err
	})
}

// idle waits until the queues are empty.
func (s *server) idle(ctx context.Context) error {
	return until(func() (bool, error) {
		depths, err := s.operator.Depths(ctx)
		return !slices.ContainsFunc(depths, func(d wire.Depth) bool { return d.Waiting+d.Running > 0 }), err
	})
}

func until(done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
