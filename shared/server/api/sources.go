package api

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) sourceRoutes() {
	handleJSON(a, a.listSources, route{pattern: "GET /v1/sources", summary: "List the team's sources"})
	handleJSON(a, a.joinShared, route{pattern: "POST /v1/sources/join", summary: "Subscribe to all shared feeds"})

	importing := handleRaw(a, a.importOPML, route{pattern: "POST /v1/opml", summary: "Import OPML"})
	importing.RequestBody = fileBody(a, opmlType)
	importing.Responses["200"] = jsonResponse[wire.Imported](a, "OK")

	exporting := handleRaw(a, a.exportOPML, route{pattern: "GET /v1/opml", summary: "Export OPML"})
	exporting.Responses["200"] = &huma.Response{Description: "OK", Content: content[string](a, opmlType)}
}

const opmlType = "text/x-opml; charset=utf-8"

func (a *api) listSources(ctx context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Source], error) {
	all, err := a.service.Sources(ctx, c.User)
	return service.PageOf(all, *in, func(s wire.Source) string { return s.ID }), err
}

func (a *api) joinShared(ctx context.Context, c service.Caller, _ *noInput) (wire.Imported, error) {
	return a.service.JoinShared(ctx, c.User)
}

func (a *api) importOPML(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	file, err := readBody(w, r, domain.MaxOPMLBytes)
	if err != nil {
		return err
	}
	imported, err := a.service.ImportOPML(r.Context(), c.User, file)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, imported)
	return nil
}

func (a *api) exportOPML(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	var file bytes.Buffer
	if err := a.service.ExportOPML(r.Context(), c.User, &file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", opmlType)
	_, _ = file.WriteTo(w) // the caller has gone
	return nil
}
