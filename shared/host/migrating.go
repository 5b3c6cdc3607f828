package host

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"

	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// servedWhileMigrating are the routes that cannot wait for the end of a migration. They work on older records.
var servedWhileMigrating = []string{
	// Some senders, such as GitHub, never send an alert twice.
	"POST /v1/inboxes/{id}/alerts",
	"PUT /v1/inboxes/{id}/alerts",
	"POST /v1/inboxes/{id}/send",

	// Nobody gives a thumb twice either. These ratings are queued.
	"/v1/alerts/{id}/rating",
	"POST /v1/alerts/{id}/open",
	link.AlertPath,
	"POST " + notify.SlackActionsPath,
	"POST /alerts/",
	"POST /teach/{id}",
	"POST /start/rate/{id}",
	"POST /as/{channel}/alerts/",
	"POST /as/{channel}/teach/{id}",
	"POST /as/{channel}/start/rate/{id}",
	"/static/",

	// The operator's tools.
	"/healthz",
	"/v1/queues",
	"/v1/queues/",
	"/v1/records",
	"/v1/restore",
}

const (
	retryAfterSeconds = "10"
	migratingMessage  = "FeedMe is upgrading its data. " +
		"Pushed alerts and ratings are being kept; try anything else again in a moment."
)

// pauseWhileMigrating answers 503 until the table is migrated, except on the routes that cannot wait.
func pauseWhileMigrating(app http.Handler, records *store.Store, log *slog.Logger) http.Handler {
	exempt := http.NewServeMux()
	for _, pattern := range servedWhileMigrating {
		exempt.Handle(pattern, app)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := exempt.Handler(r); pattern != "" {
			app.ServeHTTP(w, r)
			return
		}
		migrated, err := records.Migrated(r.Context())
		if migrated {
			app.ServeHTTP(w, r)
			return
		}
		var restore store.Versioned[store.Restoration]
		if err == nil {
			restore, err = records.Restoration(r.Context())
		}
		switch {
		case err != nil:
			log.Error("a request failed", "error", err)
			unavailable(w, r, "FeedMe cannot read its data; try again, and if it keeps failing ask the operator to read the log.")
		case restore.Value.Unfinished():
			unavailable(w, r, store.ErrRestoring.Error())
		default:
			unavailable(w, r, migratingMessage)
		}
	})
}

// unavailable answers a program with a problem document, and a person with a page that reloads itself.
func unavailable(w http.ResponseWriter, r *http.Request, message string) {
	const status = http.StatusServiceUnavailable
	w.Header().Set("Retry-After", retryAfterSeconds)
	w.Header().Set("Cache-Control", "no-store")
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		w.Header().Set("Content-Type", wire.ProblemType)
		w.WriteHeader(status)
		problem := wire.Problem{Title: http.StatusText(status), Status: status, Detail: message}
		_ = json.NewEncoder(w).Encode(problem) // it fails only if the caller has gone
		return
	}
	if r.Method == http.MethodGet {
		w.Header().Set("Refresh", retryAfterSeconds)
	}
	http.Error(w, message, status)
}
