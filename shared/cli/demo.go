package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"golang.org/x/sync/errgroup"

	"feedme/shared/cli/demo"
	"feedme/shared/host/local"
	"feedme/shared/service"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

type demoCommand struct {
	Serve bool `help:"Then keep serving, to look at the pages."`
}

func (demoCommand) Help() string {
	return "It needs no network, and keeps its data in a temporary folder that it removes."
}

func (c demoCommand) Run(ctx context.Context, con *console) (err error) {
	data, err := os.MkdirTemp("", "feedme-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(data)) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	log := slog.New(slog.NewTextHandler(con.err, nil))
	server, err := local.Open(ctx, local.Config{Data: data, BaseURL: localURL(listener), AllowPrivate: true, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(ctx, listener) })
	group.Go(func() error {
		defer stop()
		return c.play(ctx, con, server.Service)
	})
	return group.Wait()
}

func (c demoCommand) play(ctx context.Context, con *console, s *service.Service) (err error) {
	script, err := demo.Start(ctx, s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, script.Close()) }()
	if err := script.Run(ctx, con.out); err != nil || !c.Serve {
		return err
	}
	link, err := s.Accounts.SignInLink(ctx, auth.Caller{Operator: true}, wire.SignInRequest{User: demo.User})
	if err != nil {
		return err
	}
	fmt.Fprintf(con.out, "\nOpen this link to look around as the reader. "+
		"Ctrl-C ends the demo and removes its data.\n\n  %s\n", link.URL)
	<-ctx.Done()
	return nil
}
