package wire

import (
	"net/http"
	"strings"

	"feedme/shared/domain"
)

// Problem is an RFC 9457 problem document.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"The cause, and what to fix."`
	// Code is set where the caller can mend the mistake.
	Code     domain.Refusal `json:"code,omitempty" enum:"invalid,too-large,not-found,exists,unauthorized,forbidden"`
	Mistakes Mistakes       `json:"mistakes,omitempty" doc:"Where in the request the mistakes are, if that is known."`
}

// Mistake is something to mend at one place of a request.
type Mistake struct {
	At   string `json:"at" example:"config.feeds[2].mode"`
	Text string `json:"text"`
}

// Mistakes is a refusal of the kind domain.ErrInvalid that names each mistake's place.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	const maxShown = 5
	var lines []string
	for _, mistake := range m[:min(len(m), maxShown)] {
		lines = append(lines, mistake.At+": "+mistake.Text)
	}
	return strings.Join(lines, "; ")
}

func (Mistakes) Unwrap() error { return domain.ErrInvalid }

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

// Unwrap lets errors.Is tell the kind of a refusal.
func (p *Problem) Unwrap() error {
	if p.Code == "" {
		return nil
	}
	return p.Code
}

// GetStatus returns the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType returns ProblemType, whatever the request accepts.
func (p *Problem) ContentType(string) string { return ProblemType }
