package cli

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"feedme/shared/client"
	"feedme/shared/host/local"
)

const healthTimeout = 5 * time.Second

type healthCommand struct {
	asOperator
}

func (healthCommand) Help() string {
	return `It needs no token. The container image uses it as its health check.

Examples:

  feedme health
  feedme health --url https://feedme.example.com`
}

func (c healthCommand) Run(ctx context.Context, con *console) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	if _, err := (client.Client{BaseURL: address}).Raw(ctx, http.MethodGet, "/healthz", nil); err != nil {
		return err
	}
	fmt.Fprintf(con.out, "FeedMe is serving at %s\n", address)
	return nil
}

func (c healthCommand) address() (string, error) {
	if c.URL != "" {
		return serverURL(c.URL), nil
	}
	data, err := c.path()
	if err != nil {
		return "", err
	}
	address, err := local.Address(data)
	if err != nil {
		return "", fmt.Errorf("no server is known in %s; name its folder with --data, or give --url: %w", data, err)
	}
	return address, nil
}
