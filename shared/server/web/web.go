// Package web is FeedMe's pages. They are rendered on the server, work without script, and keep nothing in
// memory between requests, so one handler serves both deployments.
//
// Start at routes.go, which lists every page and form. Each is a method of visit, which is one request. A page's
// handler asks the service and ends in render, with a template of the same name. A form's handler ends in done
// or returns a refusal; either way the browser is redirected, so that a reload or Back repeats nothing. What the
// next page is to show travels in a flash (flash.go). form.go reads fields, and edits.go tells which of them the
// user changed.
package web

import (
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"feedme/shared/service"
)

// Config is what a deployment gives the pages.
type Config struct {
	// BaseURL is where users reach the deployment. If it is https, cookies are sent only over https.
	BaseURL string
	Now     func() time.Time
	Log     *slog.Logger
	Flashes FlashStore
	// MaxAnswerBytes, unless zero, is the largest body that the deployment can send. Atom feeds are cut to fit it.
	MaxAnswerBytes int
}

type site struct {
	config Config
	svc    *service.Service
	mux    *http.ServeMux
	// patterns lists the routes, which a ServeMux cannot do.
	patterns []string
}

// New returns the handler of every page.
func New(svc *service.Service, config Config) http.Handler {
	s := &site{config: config, svc: svc, mux: http.NewServeMux()}
	s.mux.HandleFunc("GET /static/{version}/{name}", serveAsset)
	s.handle("/", (*visit).notFound)
	s.guestRoutes()
	s.destinationGuestRoutes()
	s.ssoRoutes()
	s.routes()
	return s
}

// With nothing inline allowed, text that escaped its template still could not run or restyle a page.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	// Paths hold tokens. Not no-referrer, which also blanks the Origin that sameOrigin needs over plain http.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
	header.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// handler answers a visit, or returns an error for fail to show.
type handler func(*visit) error

func (s *site) handle(pattern string, answer handler) {
	s.patterns = append(s.patterns, pattern)
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &visit{config: s.config, svc: s.svc, w: w, r: r, ctx: r.Context(), saved: url.Values{}, Root: "/"}
		if err := answer(v); err != nil {
			v.fail(err)
		}
	})
}
