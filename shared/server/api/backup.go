package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/service"
	"feedme/shared/store"
	"feedme/shared/wire"
)

func (a *api) backupRoutes() {
	answer(a, route{"GET /v1/records", "Read stored records for a backup", operator, 0},
		func(ctx context.Context, _ service.Caller, in *store.Selection) (store.Excerpt, error) {
			return a.service.Records(ctx, *in)
		})
	a.raw(route{pattern: "POST /v1/restore", summary: "Restore a page of a backup", who: operator}, func(op *huma.Operation) {
		op.RequestBody = &huma.RequestBody{Required: true, Content: content[store.BackupPage](a, "application/json")}
		op.Responses["200"] = &huma.Response{Description: "OK", Content: content[wire.Restored](a, "application/json")}
	}, a.restore)
}

func (a *api) restore(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	data, err := readBody(w, r, wire.MaxBackupPageBytes)
	if err != nil {
		return err
	}
	page, err := store.ReadBackupPage(data)
	if err != nil {
		return err
	}
	restored, err := a.service.Restore(r.Context(), page)
	if err == nil {
		writeJSON(w, "application/json", http.StatusOK, restored)
	}
	return err
}
