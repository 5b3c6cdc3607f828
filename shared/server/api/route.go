package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

// route describes an operation.
type route struct {
	// pattern is a method and a path.
	pattern string
	summary string
	who     access
	// status is that of a success, if not 200 or, without a body, 204.
	status int
}

func (r route) operation() huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	op := huma.Operation{
		OperationID: strings.NewReplacer(" ", "-", "'", "", ",", "").Replace(strings.ToLower(r.summary)),
		Method:      method, Path: path, Summary: r.summary, Description: accessNotes[r.who],
		Tags: strings.Split(path, "/")[2:3], DefaultStatus: r.status,
	}
	if r.who != anyone {
		op.Security = []map[string][]string{{"token": {}}}
	}
	return op
}

// The inputs that many routes share.
type (
	none = struct{}
	byID struct {
		ID string `path:"id"`
	}
	paged       struct{ wire.Paging }
	body[T any] struct{ Body T }
	edit[T any] struct {
		ID   string `path:"id"`
		Body T
	}
)

// callerKey carries the caller from huma's middleware to its handler, which have no other link.
type callerKey struct{}

// register adds a route whose output is in huma's terms.
func register[In, Out any](a *api, r route, do func(context.Context, service.Caller, *In) (*Out, error)) {
	op := r.operation()
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		request, w := humago.Unwrap(ctx)
		w.Header().Set("Cache-Control", "no-store")
		caller, err := a.authorize(request, r.who)
		if err != nil {
			a.writeError(w, request, err)
			return
		}
		request.Header.Set("Content-Type", "application/json") // curl -d calls it a form
		next(huma.WithValue(ctx, callerKey{}, caller))
	}}
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := do(ctx, ctx.Value(callerKey{}).(service.Caller), in)
		if err != nil {
			return nil, a.problem(ctx, r.pattern, err)
		}
		return out, nil
	})
}

// answer adds a route that answers with JSON.
func answer[In, Out any](a *api, r route, do func(context.Context, service.Caller, *In) (Out, error)) {
	register(a, r, func(ctx context.Context, c service.Caller, in *In) (*body[Out], error) {
		out, err := do(ctx, c, in)
		return &body[Out]{out}, err
	})
}

// perform adds a route that answers with no body.
func perform[In any](a *api, r route, do func(context.Context, service.Caller, *In) error) {
	register(a, r, func(ctx context.Context, c service.Caller, in *In) (*none, error) { return nil, do(ctx, c, in) })
}

// The shapes of a user's routes, each named for what it does to one of the user's things.

func show[T any](a *api, pattern, summary string, do func(context.Context, domain.User) (T, error)) {
	answer(a, route{pattern: pattern, summary: summary}, func(ctx context.Context, c service.Caller, _ *none) (T, error) { return do(ctx, c.User) })
}

func list[T any](a *api, pattern, summary string, do func(context.Context, domain.User) ([]T, error), key func(T) string) {
	answer(a, route{pattern: pattern, summary: summary}, func(ctx context.Context, c service.Caller, in *paged) (wire.Page[T], error) {
		all, err := do(ctx, c.User)
		return service.PageOf(all, in.Paging, key), err
	})
}

func submit[In, T any](a *api, r route, do func(context.Context, domain.User, In) (T, error)) {
	answer(a, r, func(ctx context.Context, c service.Caller, in *body[In]) (T, error) { return do(ctx, c.User, in.Body) })
}

func create[In, T any](a *api, pattern, summary string, do func(context.Context, domain.User, In) (T, error)) {
	submit(a, route{pattern: pattern, summary: summary, status: http.StatusCreated}, do)
}

func one[T any](a *api, pattern, summary string, do func(context.Context, domain.User, string) (T, error)) {
	answer(a, route{pattern: pattern, summary: summary}, func(ctx context.Context, c service.Caller, in *byID) (T, error) { return do(ctx, c.User, in.ID) })
}

func change[In, T any](a *api, pattern, summary string, do func(context.Context, domain.User, string, In) (T, error)) {
	answer(a, route{pattern: pattern, summary: summary}, func(ctx context.Context, c service.Caller, in *edit[In]) (T, error) {
		return do(ctx, c.User, in.ID, in.Body)
	})
}

func act(a *api, pattern, summary string, do func(context.Context, domain.User, string) error) {
	perform(a, route{pattern: pattern, summary: summary}, func(ctx context.Context, c service.Caller, in *byID) error { return do(ctx, c.User, in.ID) })
}

// raw adds a route that reads and writes its own bodies. Describe completes its part of the document.
func (a *api) raw(r route, describe func(*huma.Operation), do func(http.ResponseWriter, *http.Request, service.Caller) error) {
	op := r.operation()
	op.Responses = map[string]*huma.Response{"default": {Description: "Error", Content: content[wire.Problem](a, wire.ProblemType)}}
	describe(&op)
	a.huma.OpenAPI().AddOperation(&op)
	a.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		caller, err := a.authorize(request, r.who)
		if err == nil {
			err = do(w, request, caller)
		}
		if err != nil {
			a.writeError(w, request, err)
		}
	})
}

// readBody refuses a body of more than limit bytes, unread if it declares its length.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := domain.ErrTooLarge.Errorf("the body is over the limit of %d MiB; send it in parts", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("the body broke off; send it again")
	}
	return data, nil
}
