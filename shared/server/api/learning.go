package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) learningRoutes() {
	handleJSON(a, a.showModel, route{pattern: "GET /v1/model", summary: "Report on the filter"})
	handleJSON(a, a.previewBudgets, route{pattern: "GET /v1/model/preview", summary: "Preview miss budgets"})
	handleJSON(a, a.countRatings, route{pattern: "GET /v1/model/counts", summary: "Count a feature's ratings"})
	handleJSON(a, a.teach, route{pattern: "GET /v1/teach", summary: "List the alerts whose ratings would teach most"})

	adding := handleRaw(a, a.addExamples, route{
		pattern: "POST /v1/examples",
		summary: "Add examples from BibTeX, RIS, CSL-JSON, CSV, starred items, a feed or lines",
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

type featureQuery struct {
	Feature string `query:"feature" maxLength:"500" example:"author:ada" doc:"Without it, the totals."`
}

func (a *api) showModel(ctx context.Context, c auth.Caller, _ *noInput) (wire.Model, error) {
	return a.service.Learning.Model(ctx, c.User)
}

func (a *api) previewBudgets(ctx context.Context, c auth.Caller, _ *noInput) (wire.Preview, error) {
	return a.service.Learning.Preview(ctx, c.User)
}

func (a *api) countRatings(ctx context.Context, c auth.Caller, in *featureQuery) (wire.Counts, error) {
	return a.service.Learning.Counts(ctx, c.User, in.Feature)
}

func (a *api) teach(ctx context.Context, c auth.Caller, in *wire.TeachQuery) (wire.Teach, error) {
	return a.service.Learning.Teach(ctx, c.User, *in)
}

func (a *api) addExamples(w http.ResponseWriter, r *http.Request, c auth.Caller) error {
	file, err := readBody(w, r, domain.MaxExampleFileBytes)
	if err != nil {
		return err
	}
	added, err := a.service.Learning.AddExamples(r.Context(), c.User, file)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, added)
	return nil
}

func (a *api) listExamples(ctx context.Context, c auth.Caller, in *wire.ExampleQuery) (wire.Examples, error) {
	return a.service.Learning.Examples(ctx, c.User, *in)
}

func (a *api) exportExamples(
	ctx context.Context, c auth.Caller, in *wire.Paging,
) (wire.Page[domain.Example], error) {
	return a.service.Learning.ExportExamples(ctx, c.User, *in)
}

func (a *api) deleteExample(ctx context.Context, c auth.Caller, in *withID) error {
	_, err := a.service.Learning.DeleteExample(ctx, c.User, in.ID)
	return err
}

func (a *api) deleteExamples(ctx context.Context, c auth.Caller, _ *noInput) error {
	return a.service.Learning.DeleteExamples(ctx, c.User)
}
