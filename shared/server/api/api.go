// Package api is the HTTP API: a thin front on package service that also writes its OpenAPI document.
//
// Each subject has a file that lists its routes and has a named handler for each; rules.go is a short example. A
// handler only passes its input to the service. The library huma decodes that input and checks it against the tags
// of the wire types, route.go authenticates the caller first, and problem.go turns an error into an answer.
package api

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"feedme/shared/domain"
	"feedme/shared/service"
)

type api struct {
	service *service.Service
	log     *slog.Logger
	mux     *http.ServeMux
	huma    huma.API
}

// New returns a handler for /v1/, /healthz and /openapi.json, which leaves all other paths to pages.
func New(s *service.Service, log *slog.Logger, pages http.Handler) http.Handler {
	a := &api{service: s, log: log, mux: http.NewServeMux()}
	a.huma = humago.New(a.mux, config())
	a.accountRoutes()
	a.configRoutes()
	a.destinationRoutes()
	a.feedRoutes()
	a.historyRoutes()
	a.storyRoutes()
	a.inboxRoutes()
	a.learningRoutes()
	a.operatorRoutes()
	a.ratingRoutes()
	a.readerRoutes()
	a.ruleRoutes()
	a.settingsRoutes()
	a.slackRoutes()
	a.statusRoutes()

	a.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { writeText(w, "ok\n") })
	a.mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		err := domain.ErrNotFound.Errorf("the API has no %s at this path; /openapi.json lists what it has", r.Method)
		a.writeError(w, r, err)
	})
	a.mux.Handle("/", pages)
	return a
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Ids and cursors become the table's keys, which must be UTF-8.
	if query, _ := url.QueryUnescape(r.URL.RawQuery); !utf8.ValidString(r.URL.Path + query) {
		a.writeError(w, r, domain.ErrInvalid.Errorf("the address is not UTF-8; encode its text as UTF-8"))
		return
	}
	a.mux.ServeHTTP(w, r)
}

func config() huma.Config {
	c := huma.DefaultConfig("FeedMe", "1")
	c.Info.Description = "An alert filter that cuts the noise, shows what it missed, and loses nothing."
	c.DocsPath = "" // that page loads from a CDN
	// These would add a link to its schema to every answer.
	c.SchemasPath = ""
	c.CreateHooks = nil
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	format := huma.DefaultJSONFormat
	format.Unmarshal = func(data []byte, v any) error {
		// PowerShell and some editors start a file with a byte order mark.
		return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), v)
	}
	c.Formats = map[string]huma.Format{jsonType: format, "json": format}
	c.Components.Schemas = newSchemas()
	return c
}
