// Package service is everything that a user or an operator can ask of FeedMe. The HTTP API and the pages
// are two thin fronts on it, and it takes and returns the types of package wire.
//
// A method that takes a domain.User acts for that user, who must have just been authenticated.
package service

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/pipeline/train"
	"feedme/shared/store"
	"feedme/shared/store/queue"
)

// Config is what a Service works with.
type Config struct {
	Store   *store.Store
	Queues  queue.Queues
	Jobs    *jobs.Dispatcher
	Ingest  *ingest.Step
	Outbox  *outbox.Step
	Train   *train.Step
	Meaning meaning.Encoder
	Now     func() time.Time
	// BaseURL is where users reach this deployment, without a final slash.
	BaseURL string
	// AllowPrivate lets feeds and destinations be on private or loopback addresses.
	AllowPrivate  bool
	OperatorToken string
}

// Service is safe for concurrent use.
type Service struct {
	store         *store.Store
	queues        queue.Queues
	jobs          *jobs.Dispatcher
	ingest        *ingest.Step
	outbox        *outbox.Step
	train         *train.Step
	meaning       meaning.Encoder
	now           func() time.Time
	baseURL       string
	allowPrivate  bool
	operatorToken string
}

// New returns a service.
func New(c Config) *Service {
	return &Service{
		store:         c.Store,
		queues:        c.Queues,
		jobs:          c.Jobs,
		ingest:        c.Ingest,
		outbox:        c.Outbox,
		train:         c.Train,
		meaning:       c.Meaning,
		now:           c.Now,
		baseURL:       c.BaseURL,
		allowPrivate:  c.AllowPrivate,
		operatorToken: c.OperatorToken,
	}
}

// BaseURL is where users reach this deployment.
func (s *Service) BaseURL() string { return s.baseURL }

// Now is the deployment's clock.
func (s *Service) Now() time.Time { return s.now() }

const maxName = 100

// cleanName tidies a name that a user typed. What says what it names.
func cleanName(name, what string) (string, error) {
	name = text.Line(name)
	if n := utf8.RuneCountInString(name); n == 0 || n > maxName {
		return "", domain.ErrInvalid.Errorf("give %s of 1 to %d characters", what, maxName)
	}
	return name, nil
}

// cleanNames tidies up to most names, and drops blanks and repeats.
func cleanNames(names []string, most int, what string) ([]string, error) {
	var clean []string
	for _, name := range names {
		name = text.Shorten(text.Line(name), maxName)
		if name != "" && !slices.ContainsFunc(clean, func(c string) bool { return strings.EqualFold(c, name) }) {
			clean = append(clean, name)
		}
		if len(clean) > most {
			return nil, domain.ErrInvalid.Errorf("give at most %d %s", most, what)
		}
	}
	return clean, nil
}

// set applies one field of a change, where nil means to leave it.
func set[T any](field *T, to *T) {
	if to != nil {
		*field = *to
	}
}

// setName is set for a name.
func setName(field, to *string, what string) (err error) {
	if to != nil {
		*field, err = cleanName(*to, what)
	}
	return err
}

func views[T, V any](records []T, view func(T) V) []V {
	all := make([]V, len(records))
	for i, record := range records {
		all[i] = view(record)
	}
	return all
}
