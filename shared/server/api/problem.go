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
	"feedme/shared/wire"
)

func newProblem(status int, code domain.Refusal, detail string) *wire.Problem {
	return &wire.Problem{Title: http.StatusText(status), Status: status, Detail: detail, Code: code}
}

// huma's own errors repeat the value that was sent, which may be a secret, and leave detail vague.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		mistakes := mistakesOf(causes)
		detail := cmp.Or(mistakes.Error(), message)
		switch status {
		case http.StatusBadRequest:
			detail = "send a JSON object as the body (" + detail + ")"
			return newProblem(http.StatusUnprocessableEntity, domain.ErrInvalid, detail)
		case http.StatusUnprocessableEntity:
			problem := newProblem(status, domain.ErrInvalid, detail)
			problem.Mistakes = mistakes
			return problem
		case http.StatusRequestEntityTooLarge:
			return newProblem(status, domain.ErrTooLarge, detail)
		}
		return newProblem(status, "", detail)
	}
}

// maxMistakes keeps an answer small, however many mistakes a request has.
const maxMistakes = 100

func mistakesOf(causes []error) wire.Mistakes {
	var mistakes wire.Mistakes
	for _, cause := range causes[:min(len(causes), maxMistakes)] {
		if d, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			mistakes = append(mistakes, wire.Mistake{
				At:   text.Shorten(text.Line(strings.TrimPrefix(d.Location, "body.")), 100),
				Text: text.Shorten(text.Line(d.Message), 200),
			})
		}
	}
	return mistakes
}

// problem is the one place that turns an error into a status. What is not a refusal is logged and hidden.
func (a *api) problem(ctx context.Context, route string, err error) *wire.Problem {
	if kind, ok := domain.RefusalOf(err); ok {
		problem := newProblem(wire.Statuses[kind], kind, err.Error())
		if mistakes, located := errors.AsType[wire.Mistakes](err); located {
			problem.Mistakes = mistakes[:min(len(mistakes), maxMistakes)]
		}
		return problem
	}
	if errors.Is(err, errCrowdedOut) { // strangers must not be able to fill the log
		return newProblem(http.StatusServiceUnavailable, "", "FeedMe is too busy to read this; send it again")
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		a.log.Error("a request failed", "route", route, "error", err)
	}
	if errors.Is(err, syscall.ENOSPC) {
		return newProblem(http.StatusInsufficientStorage, "",
			"FeedMe's disk is full; send this again once the operator has made room")
	}
	if store.Conflicted(err) || ctx.Err() != nil {
		return newProblem(http.StatusServiceUnavailable, "", "FeedMe is too busy to finish this; send it again")
	}
	return newProblem(http.StatusInternalServerError, "",
		"FeedMe could not finish this; send it again, and if it keeps failing ask the operator to read the log")
}

func (a *api) writeError(w http.ResponseWriter, r *http.Request, err error) {
	p := a.problem(r.Context(), r.Pattern, err)
	if p.Code == domain.ErrUnauthorized {
		w.Header().Add("WWW-Authenticate", "Bearer")
	}
	writeJSONAs(w, wire.ProblemType, p.Status, p)
}
