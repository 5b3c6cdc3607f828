package onlambda

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"
)

// secretLifetime is how long a replaced secret may go on working. Each read of it is billed.
const secretLifetime = 15 * time.Minute

// WithSecret serves the handler that build makes from a secret, and builds it again when the secret
// changes. It is not safe for concurrent use: Lambda gives a process one request at a time.
func WithSecret(log *slog.Logger, read func(context.Context) (string, error), build func(secret string) http.Handler) http.Handler {
	var (
		handler http.Handler
		secret  string
		expires time.Time
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if time.Now().After(expires) {
			ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
			fresh, err := read(ctx)
			cancel()
			if err == nil && fresh == "" {
				err = errors.New("it is empty")
			}
			if err != nil {
				// Alerts and ratings go on under the last secret that was read.
				log.Error("cannot read the operator's token", "error", err)
			} else if fresh != secret {
				handler, secret = build(fresh), fresh
			}
			if handler == nil {
				http.Error(w, "FeedMe is starting; try again", http.StatusServiceUnavailable)
				return
			}
			expires = time.Now().Add(secretLifetime)
		}
		handler.ServeHTTP(w, r)
	})
}
