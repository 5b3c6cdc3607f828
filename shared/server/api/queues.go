package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

func (a *api) queueRoutes() {
	handleJSON(a, a.showDepths, route{
		pattern: "GET /v1/queues", summary: "Show queue depths", access: operatorOnly,
	})
	handleJSON(a, a.listDeadLetters, route{
		pattern: "GET /v1/queues/{queue}/dead", summary: "Show dead letters", access: operatorOnly,
	})
	handleJSON(a, a.resendDeadLetters, route{
		pattern: "POST /v1/queues/{queue}/resend", summary: "Send dead letters again", access: operatorOnly,
	})
}

type queuePath struct {
	Queue queue.Name `path:"queue"`
}

type deadLetterQuery struct {
	Queue queue.Name `path:"queue"`
	Limit int        `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

func (a *api) showDepths(ctx context.Context, _ service.Caller, _ *noInput) (wire.Page[wire.Depth], error) {
	depths, err := a.service.Depths(ctx)
	return wire.Page[wire.Depth]{Items: depths}, err
}

func (a *api) listDeadLetters(
	ctx context.Context, _ service.Caller, in *deadLetterQuery,
) (wire.Page[wire.DeadLetter], error) {
	letters, err := a.service.DeadLetters(ctx, in.Queue, in.Limit)
	return wire.Page[wire.DeadLetter]{Items: letters}, err
}

func (a *api) resendDeadLetters(ctx context.Context, _ service.Caller, in *queuePath) (wire.Resent, error) {
	return a.service.ResendDeadLetters(ctx, in.Queue)
}
