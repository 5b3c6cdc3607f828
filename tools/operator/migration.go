package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"feedme/shared/client"
	"feedme/shared/wire"
)

const (
	migrationCheckInterval = 10 * time.Second
	// migrationChecks makes half an hour, which is several times what the largest team needs.
	migrationChecks = 180
)

// awaitMigration returns once the API no longer answers that it is unavailable, as it does during a migration.
// Any other failure is left for the next request to report.
func awaitMigration(ctx context.Context, api client.Client, interval time.Duration, out io.Writer) error {
	for check := range migrationChecks {
		_, err := api.Raw(ctx, http.MethodGet, "/v1/teams", nil)
		problem, fromFeedMe := errors.AsType[*wire.Problem](err)
		if !fromFeedMe || problem.Status != http.StatusServiceUnavailable {
			return nil
		}
		if check == 0 {
			fmt.Fprintf(out, "\nThe stack is deployed, and it answers: %s\n", problem.Detail)
			fmt.Fprintln(out, "Waiting for that to end, which takes about five minutes. It goes on if you stop this command.")
		}
		time.Sleep(interval)
	}
	return errors.New("the stack is deployed, but still unavailable; read the logs of its schedule and train functions")
}
