// Package web is FeedMe's pages. They are rendered on the server, work without script, and keep no
// state between requests, so one handler serves both deployments.
package web

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service"
	"feedme/shared/wire"
)

// Config is what a deployment gives the pages.
type Config struct {
	// BaseURL is where users reach the deployment. If it is https, cookies are sent only over https.
	BaseURL string
	Now     func() time.Time
	Log     *slog.Logger
}

type site struct {
	Config
	svc *service.Service
	mux *http.ServeMux
}

// New returns the handler of every page.
func New(svc *service.Service, c Config) http.Handler {
	s := &site{c, svc, http.NewServeMux()}
	s.mux.HandleFunc("GET /static/{version}/{name}", serveAsset)
	s.handle("/", func(v *visit) error {
		_ = v.identify() // only so that someone who is signed in keeps the navigation
		return domain.ErrNotFound
	})

	s.handle("GET "+service.SignInPath+"{token}", (*visit).signInPage)
	s.handle("POST "+service.SignInPath+"{token}", sameOrigin((*visit).signIn))

	// A signed link is its own credential and uses no cookie, so any origin may post to it.
	s.handle("GET "+link.AlertPath+"{token}", (*visit).linkPage)
	s.handle("GET "+link.AlertPath+"{token}/{action}", anyOrigin((*visit).linkPage))
	s.handle("POST "+link.AlertPath+"{token}/{action}", anyOrigin((*visit).followLink))
	s.handle("OPTIONS "+link.AlertPath+"{token}/{action}", anyOrigin((*visit).preflight))
	s.handle("GET "+link.GroupPath+"{token}", (*visit).groupPage)

	s.routes()
	return s
}

// With nothing inline allowed, text that escaped its template still could not run or restyle a page.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	// Paths hold tokens. Not no-referrer, which also blanks the Origin that sameOrigin needs over plain http.
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Robots-Tag", "noindex")
	h.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// handler answers a visit, or returns an error for fail to show.
type handler func(*visit) error

func (s *site) handle(pattern string, h handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &visit{site: s, w: w, r: r, ctx: r.Context(), Root: "/"}
		if err := h(v); err != nil {
			v.fail(err)
		}
	})
}

// channelPath starts the address of a page seen as a shared channel. Being part of the address, and
// not a cookie, it keeps a form in one tab from changing whomever another tab has switched to.
const channelPath = "/as/{channel}"

// page serves a page to a signed-in person, as themselves or as a channel that they manage.
func (s *site) page(path string, show handler) {
	s.handle("GET "+path, signedIn(show))
	s.handle("GET "+channelPath+path, signedIn(show))
}

// form serves the target of a form. If act refuses, the form's page is shown again with the reason.
func (s *site) form(path string, act, page handler) {
	h := sameOrigin(signedIn(func(v *visit) error {
		err := v.readForm()
		if err == nil {
			err = act(v)
		}
		if kind, refused := domain.RefusalOf(err); refused && kind != domain.ErrNotFound && page != nil && !v.wantsPart() {
			v.status, v.Problem = wire.Statuses[kind], sentence(err.Error())
			return page(v)
		}
		return err
	}))
	s.handle("POST "+path, h)
	s.handle("POST "+channelPath+path, h)
}

var crossOrigin = http.NewCrossOriginProtection()

func sameOrigin(next handler) handler {
	return func(v *visit) error {
		if crossOrigin.Check(v.r) != nil {
			return domain.ErrForbidden.Errorf("this request came from another site, so nothing was changed; open FeedMe and try again there")
		}
		return next(v)
	}
}

func anyOrigin(next handler) handler {
	return func(v *visit) error {
		v.w.Header().Set("Access-Control-Allow-Origin", "*")
		return next(v)
	}
}

func (s *site) secure() bool { return strings.HasPrefix(s.BaseURL, "https:") }
