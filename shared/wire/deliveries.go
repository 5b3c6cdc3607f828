package wire

import (
	"time"

	"feedme/shared/domain"
)

// Delivery is one alert on its way to a destination.
type Delivery struct {
	Alert    string               `json:"alert"`
	Title    string               `json:"title"`
	State    domain.DeliveryState `json:"state" enum:"pending,sent,failed"`
	Timing   domain.Timing        `json:"timing" enum:"urgent,instant,daily,weekly"`
	Grouped  bool                 `json:"grouped,omitempty" doc:"Went in a roll-up or a digest."`
	Queued   time.Time            `json:"queued"`
	Tries    int                  `json:"tries"`
	Attempts []domain.Attempt     `json:"attempts,omitempty" doc:"The first and the latest few."`
}

// TestResult is a service's answer to a test message.
type TestResult struct {
	OK      bool   `json:"ok"`
	Status  int    `json:"status,omitempty" doc:"The HTTP status or SMTP code, if there was an answer."`
	Answer  string `json:"answer,omitempty"`
	Problem string `json:"problem,omitempty" doc:"What went wrong, in plain words."`
	Advice  string `json:"advice,omitempty" doc:"What to do about it."`
}
