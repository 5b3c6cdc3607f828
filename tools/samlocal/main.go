// Command local prepares a run under sam local. It creates a template's table, queues and secret on
// local services, and writes a copy of the template whose functions point at them: SAM itself cannot
// resolve a reference to a table or a queue, nor add a variable.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"

	"feedme/tools/template"
)

// apiURL is where sam local start-api listens.
const apiURL = "http://127.0.0.1:3000"

func main() {
	if len(os.Args) != 5 {
		fmt.Fprintln(os.Stderr, "usage: local TEMPLATE COPY ENDPOINT ENDPOINT_AS_FUNCTIONS_SEE_IT")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		fmt.Fprintln(os.Stderr, "local:", err)
		os.Exit(1)
	}
	fmt.Printf("The table and queues are ready. To use make sam-api with bin/feedme:\n  export FEEDME_URL=%s FEEDME_OPERATOR_TOKEN=%s\n", apiURL, template.LocalToken)
}

func run(ctx context.Context, from, to, endpoint, functionsEndpoint string) error {
	t, err := template.Read(from, apiURL)
	if err != nil {
		return err
	}
	if err := await(ctx, endpoint); err != nil {
		return fmt.Errorf("the local services did not start: %w", err)
	}
	if err := t.Create(ctx, endpoint, ""); err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var whole map[string]any
	if err := json.Unmarshal(data, &whole); err != nil {
		return err
	}
	child := func(node any, key string) map[string]any { return node.(map[string]any)[key].(map[string]any) }
	for _, name := range t.OfType("AWS::Lambda::Function") {
		f, err := t.LocalFunction(name, functionsEndpoint)
		if err != nil {
			return err
		}
		child(child(whole["Resources"], name), "Properties")["Environment"] = f.Environment
	}
	if data, err = json.MarshalIndent(whole, "", " "); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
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
