package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/store/queue"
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
		func(ctx context.Context, _ service.Caller, _ *none) (service.Page[queue.Depth], error) {
			depths, err := s.Depths(ctx)
			return service.Page[queue.Depth]{Items: depths}, err
		})
	answer(a, route{"GET /v1/queues/{queue}/dead", "Show dead letters", operator, 0},
		func(ctx context.Context, _ service.Caller, in *deadLetterQuery) (service.Page[queue.DeadLetter], error) {
			letters, err := s.DeadLetters(ctx, in.Queue, in.Limit)
			return service.Page[queue.DeadLetter]{Items: append([]queue.DeadLetter{}, letters...)}, err
		})
	answer(a, route{"POST /v1/queues/{queue}/resend", "Send dead letters again", operator, 0},
		func(ctx context.Context, _ service.Caller, in *byQueue) (service.Resent, error) {
			return s.ResendDeadLetters(ctx, in.Queue)
		})
}
