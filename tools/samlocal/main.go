// Command samlocal stands in for the stack around the functions that sam local runs.
//
//	samlocal prepare TEMPLATE ENDPOINT ENDPOINT_AS_FUNCTIONS_SEE_IT
//	samlocal show TEMPLATE ENDPOINT
//
// Prepare creates the template's table and queues on the local services at ENDPOINT, and seeds them for the
// samples in events/. Beside the template it writes the files for SAM. Show prints what has come of the samples.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"

	"feedme/shared/host"
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue/sqs"
	"feedme/shared/store/table/dynamo"
	"feedme/tools/template"
)

// apiURL is where sam local start-api listens.
const apiURL = "http://127.0.0.1:3000"

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "samlocal:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	preparing := len(args) == 4 && args[0] == "prepare"
	showing := len(args) == 3 && args[0] == "show"
	if !preparing && !showing {
		return errors.New("usage: samlocal prepare TEMPLATE ENDPOINT FUNCTIONS_ENDPOINT | show TEMPLATE ENDPOINT")
	}
	s, err := open(ctx, args[1], args[2])
	if err != nil {
		return err
	}
	if preparing {
		return s.prepare(ctx, args[3])
	}
	return s.show(ctx)
}

// stack is a template whose table and queues exist on the local services.
type stack struct {
	path     string
	template *template.Template
	endpoint string
	app      *host.App
}

func open(ctx context.Context, path, endpoint string) (stack, error) {
	t, err := template.Read(path, apiURL)
	if err != nil {
		return stack{}, err
	}
	if err := await(ctx, endpoint); err != nil {
		return stack{}, fmt.Errorf("the local services did not start: %w", err)
	}
	if err := t.Create(ctx, endpoint, ""); err != nil {
		return stack{}, err
	}
	api, err := t.LocalFunction("api", endpoint)
	if err != nil {
		return stack{}, err
	}
	setting := func(name string) string { return api.Environment.Variables[name] }
	config := template.LocalConfig(endpoint, "local")
	app := host.New(host.Config{
		Table:   dynamo.New(config, setting("FEEDME_TABLE"), time.Now),
		Queues:  sqs.New(config, onlambda.QueueURLs(setting)),
		Now:     time.Now,
		Log:     slog.Default(),
		BaseURL: apiURL,
	})
	return stack{path: path, template: t, endpoint: endpoint, app: app}, app.Store.CheckFormat(ctx)
}

// await waits for a container that has only just been started.
func await(ctx context.Context, endpoint string) error {
	client := &http.Client{Timeout: 5 * time.Second}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		response, err := client.Head(endpoint)
		if err == nil {
			err = response.Body.Close()
		}
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(time.Minute))
	return err
}
