package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/store"
)

const problemType = "application/problem+json"

// Problem is an RFC 9457 problem document.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"The cause, and what to fix."`
	// Code is set where the caller can mend the mistake.
	Code domain.Refusal `json:"code,omitempty" enum:"invalid,too-large,not-found,exists,unauthorized,forbidden"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return problemType }

// Statuses has the HTTP status of each kind of refusal.
var Statuses = map[domain.Refusal]int{
	domain.ErrInvalid:      http.StatusUnprocessableEntity,
	domain.ErrTooLarge:     http.StatusRequestEntityTooLarge,
	domain.ErrNotFound:     http.StatusNotFound,
	domain.ErrExists:       http.StatusConflict,
	domain.ErrUnauthorized: http.StatusUnauthorized,
	domain.ErrForbidden:    http.StatusForbidden,
}

func newProblem(status int, code domain.Refusal, detail string) *Problem {
	return &Problem{http.StatusText(status), status, detail, code}
}

// huma's own errors repeat the value that was sent, which may be a secret, and leave detail vague.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		var details []string
		for _, cause := range causes[:min(len(causes), 5)] {
			if d, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				details = append(details, text.Shorten(text.Line(strings.TrimPrefix(d.Location, "body.")+": "+d.Message), 200))
			}
		}
		detail := cmp.Or(strings.Join(details, "; "), message)
		switch status {
		case http.StatusBadRequest:
			return newProblem(http.StatusUnprocessableEntity, domain.ErrInvalid, "send a JSON object as the body ("+detail+")")
		case http.StatusUnprocessableEntity:
			return newProblem(status, domain.ErrInvalid, detail)
		case http.StatusRequestEntityTooLarge:
			return newProblem(status, domain.ErrTooLarge, detail)
		}
		return newProblem(status, "", detail)
	}
}

// problem is the one place that turns an error into a status. What is not a refusal is logged and hidden.
func (a *api) problem(ctx context.Context, route string, err error) *Problem {
	if kind, ok := domain.RefusalOf(err); ok {
		return newProblem(Statuses[kind], kind, err.Error())
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		a.log.Error("a request failed", "route", route, "error", err)
	}
	if errors.Is(err, syscall.ENOSPC) {
		return newProblem(http.StatusInsufficientStorage, "", "FeedMe's disk is full; send this again once the operator has made room")
	}
	if store.Conflicted(err) || ctx.Err() != nil {
		return newProblem(http.StatusServiceUnavailable, "", "FeedMe is too busy to finish this; send it again")
	}
	return newProblem(http.StatusInternalServerError, "", "FeedMe could not finish this; send it again, and if it keeps failing ask the operator to read the log")
}

func (a *api) writeError(w http.ResponseWriter, r *http.Request, err error) {
	p := a.problem(r.Context(), r.Pattern, err)
	if p.Code == domain.ErrUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeJSON(w, problemType, p.Status, p)
}
