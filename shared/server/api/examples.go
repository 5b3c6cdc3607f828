package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) exampleRoutes() {
	adding := handleRaw(a, a.addExamples, route{
		pattern: "POST /v1/examples",
		summary: "Add examples from BibTeX, RIS, CSL-JSON, starred items, a feed or lines",
	})
	adding.RequestBody = fileBody(a, "text/plain")
	adding.Responses["200"] = jsonResponse[wire.ExamplesAdded](a, "OK")

	handleJSON(a, a.listExamples, route{pattern: "GET /v1/examples", summary: "List examples, newest first"})
	handleJSON(a, a.exportExamples, route{
		pattern: "GET /v1/examples/export",
		summary: "List examples by id, which is the quick way to read them all",
	})
	handleNoContent(a, a.deleteExample, route{pattern: "DELETE /v1/examples/{id}", summary: "Remove an example"})
	handleNoContent(a, a.deleteExamples, route{pattern: "DELETE /v1/examples", summary: "Remove all examples"})
}

func (a *api) addExamples(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	file, err := readBody(w, r, domain.MaxExampleFileBytes)
	if err != nil {
		return err
	}
	added, err := a.service.AddExamples(r.Context(), c.User, file)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, added)
	return nil
}

func (a *api) listExamples(ctx context.Context, c service.Caller, in *wire.ExampleQuery) (wire.Examples, error) {
	return a.service.Examples(ctx, c.User, *in)
}

func (a *api) exportExamples(
	ctx context.Context, c service.Caller, in *wire.Paging,
) (wire.Page[domain.Example], error) {
	return a.service.ExportExamples(ctx, c.User, *in)
}

func (a *api) deleteExample(ctx context.Context, c service.Caller, in *withID) error {
	_, err := a.service.DeleteExample(ctx, c.User, in.ID)
	return err
}

func (a *api) deleteExamples(ctx context.Context, c service.Caller, _ *noInput) error {
	return a.service.DeleteExamples(ctx, c.User)
}
