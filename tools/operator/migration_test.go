package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"feedme/shared/client"
)

func TestADeploymentWaitsForItsMigration(t *testing.T) {
	for _, c := range []struct {
		refusals int64
		notices  int
		fails    bool
	}{
		{refusals: 0, notices: 0},
		{refusals: 3, notices: 1},
		{refusals: migrationChecks, notices: 1, fails: true},
	} {
		var requests atomic.Int64
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= c.refusals {
				w.WriteHeader(http.StatusServiceUnavailable)
				fmt.Fprint(w, `{"status":503,"detail":"FeedMe is upgrading its data."}`)
			}
		}))
		var out strings.Builder
		err := awaitMigration(t.Context(), client.Client{BaseURL: api.URL}, 0, &out)
		api.Close()
		if (err != nil) != c.fails || requests.Load() < c.refusals || strings.Count(out.String(), "upgrading") != c.notices {
			t.Errorf("with %d refusals it asked %d times, gave %v and said %q", c.refusals, requests.Load(), err, &out)
		}
	}
}
