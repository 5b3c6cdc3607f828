package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/service/auth"
	"feedme/shared/service/backup"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

func (a *api) operatorRoutes() {
	handleJSON(a, a.showDepths, route{
		pattern: "GET /v1/queues", summary: "Show queue depths", access: operatorOnly,
	})
	handleJSON(a, a.listDeadLetters, route{
		pattern: "GET /v1/queues/{queue}/dead", summary: "Show dead letters", access: operatorOnly,
	})
	handleJSON(a, a.resendDeadLetters, route{
		pattern: "POST /v1/queues/{queue}/resend", summary: "Send dead letters again", access: operatorOnly,
	})

	handleJSON(a, a.readRecords, route{
		pattern: "GET /v1/records", summary: "Read stored records for a backup", access: operatorOnly,
	})

	restoring := handleRaw(a, a.restore, route{
		pattern: "POST /v1/restore", summary: "Restore a page of a backup", access: operatorOnly,
	})
	restoring.RequestBody = &huma.RequestBody{Required: true, Content: content[wire.BackupPage](a, jsonType)}
	restoring.Responses["200"] = jsonResponse[wire.Restored](a, "OK")
}

type queuePath struct {
	Queue queue.Name `path:"queue"`
}

type deadLetterQuery struct {
	Queue queue.Name `path:"queue"`
	Limit int        `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

func (a *api) showDepths(ctx context.Context, _ auth.Caller, _ *noInput) (wire.Page[wire.Depth], error) {
	depths, err := a.service.Operator.Depths(ctx)
	return wire.Page[wire.Depth]{Items: depths}, err
}

func (a *api) listDeadLetters(
	ctx context.Context, _ auth.Caller, in *deadLetterQuery,
) (wire.Page[wire.DeadLetter], error) {
	letters, err := a.service.Operator.DeadLetters(ctx, in.Queue, in.Limit)
	return wire.Page[wire.DeadLetter]{Items: letters}, err
}

func (a *api) resendDeadLetters(ctx context.Context, _ auth.Caller, in *queuePath) (wire.Resent, error) {
	return a.service.Operator.ResendDeadLetters(ctx, in.Queue)
}

func (a *api) readRecords(ctx context.Context, _ auth.Caller, in *wire.Selection) (wire.Excerpt, error) {
	return a.service.Operator.Records(ctx, *in)
}

func (a *api) restore(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	data, err := readBody(w, r, wire.MaxBackupPageBytes)
	if err != nil {
		return err
	}
	page, err := backup.ReadPage(data)
	if err != nil {
		return err
	}
	restored, err := a.service.Operator.Restore(r.Context(), page)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, restored)
	return nil
}
