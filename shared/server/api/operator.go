package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

type byQueue struct {
	Queue queue.Name `path:"queue"`
}

type deadLetterQuery struct {
	Queue queue.Name `path:"queue"`
	Limit int        `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

func (a *api) operatorRoutes() {
	s := a.service
	answer(a, route{"GET /v1/queues", "Show queue depths", operator, 0},
		func(ctx context.Context, _ service.Caller, _ *none) (wire.Page[wire.Depth], error) {
			depths, err := s.Depths(ctx)
			return wire.Page[wire.Depth]{Items: depths}, err
		})
	answer(a, route{"GET /v1/queues/{queue}/dead", "Show dead letters", operator, 0},
		func(ctx context.Context, _ service.Caller, in *deadLetterQuery) (wire.Page[wire.DeadLetter], error) {
			letters, err := s.DeadLetters(ctx, in.Queue, in.Limit)
			return wire.Page[wire.DeadLetter]{Items: append([]wire.DeadLetter{}, letters...)}, err
		})
	answer(a, route{"POST /v1/queues/{queue}/resend", "Send dead letters again", operator, 0},
		func(ctx context.Context, _ service.Caller, in *byQueue) (wire.Resent, error) {
			return s.ResendDeadLetters(ctx, in.Queue)
		})
}
