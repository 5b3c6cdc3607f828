package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/service"
	"feedme/shared/service/backup"
	"feedme/shared/wire"
)

func (a *api) backupRoutes() {
	handleJSON(a, a.readRecords, route{
		pattern: "GET /v1/records", summary: "Read stored records for a backup", access: operatorOnly,
	})

	restoring := handleRaw(a, a.restore, route{
		pattern: "POST /v1/restore", summary: "Restore a page of a backup", access: operatorOnly,
	})
	restoring.RequestBody = &huma.RequestBody{Required: true, Content: content[wire.BackupPage](a, jsonType)}
	restoring.Responses["200"] = jsonResponse[wire.Restored](a, "OK")
}

func (a *api) readRecords(ctx context.Context, _ service.Caller, in *wire.Selection) (wire.Excerpt, error) {
	return a.service.Records(ctx, *in)
}

func (a *api) restore(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	data, err := readBody(w, r, wire.MaxBackupPageBytes)
	if err != nil {
		return err
	}
	page, err := backup.ReadPage(data)
	if err != nil {
		return err
	}
	restored, err := a.service.Restore(r.Context(), page)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, restored)
	return nil
}
