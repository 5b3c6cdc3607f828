package wire

import (
	"net/http"

	"feedme/shared/domain"
)

// Problem is an RFC 9457 problem document.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"The cause, and what to fix."`
	// Code is set where the caller can mend the mistake.
	Code domain.Refusal `json:"code,omitempty" enum:"invalid,too-large,not-found,exists,unauthorized,forbidden"`
}

// Statuses has the HTTP status of each kind of refusal.
var Statuses = map[domain.Refusal]int{
	domain.ErrInvalid:      http.StatusUnprocessableEntity,
	domain.ErrTooLarge:     http.StatusRequestEntityTooLarge,
	domain.ErrNotFound:     http.StatusNotFound,
	domain.ErrExists:       http.StatusConflict,
	domain.ErrUnauthorized: http.StatusUnauthorized,
	domain.ErrForbidden:    http.StatusForbidden,
}

// ProblemType is the content type of a Problem.
const ProblemType = "application/problem+json"

func (p *Problem) Error() string { return p.Detail }

// GetStatus returns the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType returns ProblemType, whatever the request accepts.
func (p *Problem) ContentType(string) string { return ProblemType }
