package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// route describes an operation, for the router and for the OpenAPI document.
type route struct {
	// pattern is a method and a path.
	pattern string
	// summary also gives the operation its id, so it must be unique.
	summary string
	// access is userOnly unless it is set.
	access access
	// status is that of a success, if not 200 or, without a body, 204.
	status int
	// maxBodyBytes is the limit on a JSON body, if not 1 MiB.
	maxBodyBytes int64
}

// maxAnonymousBodyBytes bounds the JSON that is read before its sender is known.
const maxAnonymousBodyBytes = 4 << 10

var needsToken = []map[string][]string{{"token": {}}}

func (r route) operation() huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	subject, _, _ := strings.Cut(strings.TrimPrefix(path, "/v1/"), "/")
	op := huma.Operation{
		OperationID:   strings.NewReplacer(" ", "-", "'", "", ",", "").Replace(strings.ToLower(r.summary)),
		Method:        method,
		Path:          path,
		Summary:       r.summary,
		Description:   accessNotes[r.access],
		Tags:          []string{subject},
		DefaultStatus: r.status,
		MaxBodyBytes:  r.maxBodyBytes,
	}
	if r.access == anyone {
		op.MaxBodyBytes = maxAnonymousBodyBytes
	} else {
		op.Security = needsToken
	}
	return op
}

// The inputs that many routes share. Huma fills a field from the path or the query as its tag says, and the
// field named Body from the request's JSON.
type (
	noInput = struct{}
	withID  struct {
		ID string `path:"id"`
	}
	withIDAndPaging struct {
		ID string `path:"id"`
		wire.Paging
	}
	withBody[T any]      struct{ Body T }
	withIDAndBody[T any] struct {
		ID   string `path:"id"`
		Body T
	}
)

// handleJSON adds a route that answers with JSON.
func handleJSON[In, Out any](a *api, handler func(context.Context, auth.Caller, *In) (Out, error), r route) {
	register(a, func(ctx context.Context, caller auth.Caller, in *In) (*withBody[Out], error) {
		out, err := handler(ctx, caller, in)
		return &withBody[Out]{Body: out}, err
	}, r)
}

// handleNoContent adds a route that answers with no body.
func handleNoContent[In any](a *api, handler func(context.Context, auth.Caller, *In) error, r route) {
	register(a, func(ctx context.Context, caller auth.Caller, in *In) (*struct{}, error) {
		return nil, handler(ctx, caller, in)
	}, r)
}

type rawHandler func(http.ResponseWriter, *http.Request, auth.Caller) error

// handleRaw adds a route that reads and writes its own bodies. It returns the route's part of the OpenAPI
// document, for the caller to describe those bodies in.
func handleRaw(a *api, handler rawHandler, r route) *huma.Operation {
	a.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
		caller, ok := a.admit(w, request, r.access)
		if !ok {
			return
		}
		if err := handler(w, request, caller); err != nil {
			a.writeError(w, request, err)
		}
	})
	op := r.operation()
	op.Responses = map[string]*huma.Response{
		"default": {Description: "Error", Content: content[wire.Problem](a, wire.ProblemType)},
	}
	a.huma.OpenAPI().AddOperation(&op)
	return &op
}

// callerKey carries the caller from huma's middleware to its handler, which have no other link.
type callerKey struct{}

// register adds a route whose handler returns huma's own kind of output, with a status, headers or a Body.
func register[In, Out any](a *api, handler func(context.Context, auth.Caller, *In) (*Out, error), r route) {
	op := r.operation()
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		request, w := humago.Unwrap(ctx)
		caller, ok := a.admit(w, request, r.access)
		if !ok {
			return
		}
		request.Header.Set("Content-Type", jsonType) // curl -d calls it a form
		next(huma.WithValue(ctx, callerKey{}, caller))
	}}
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, ctx.Value(callerKey{}).(auth.Caller), in)
		if err != nil {
			return nil, a.problem(ctx, r.pattern, err)
		}
		return out, nil
	})
}
