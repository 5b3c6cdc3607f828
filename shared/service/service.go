// Package service is everything that a user or an operator can ask of FeedMe. The HTTP API and the pages
// are two thin fronts on it, and it takes and returns the types of package wire.
//
// Each subject is a package below this one, whose Service lists the dependencies that it uses. This package only
// wires them together. Packages server/api, wire and client have a file of the same name for each subject.
//
// A method that takes a domain.User acts for that user, who must have just been authenticated.
package service

import (
	"time"

	"feedme/shared/filter/meaning"
	"feedme/shared/pipeline/ingest"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/pipeline/train"
	"feedme/shared/service/accounts"
	"feedme/shared/service/auth"
	"feedme/shared/service/config"
	"feedme/shared/service/destinations"
	"feedme/shared/service/feeds"
	"feedme/shared/service/history"
	"feedme/shared/service/inboxes"
	"feedme/shared/service/learning"
	"feedme/shared/service/operator"
	"feedme/shared/service/ratings"
	"feedme/shared/service/reader"
	"feedme/shared/service/rules"
	"feedme/shared/service/settings"
	"feedme/shared/service/status"
	"feedme/shared/sso"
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
	SSO           sso.Settings
}

// Service has a field for each subject. All are safe for concurrent use.
type Service struct {
	Accounts     *accounts.Service
	Auth         *auth.Service
	Config       *config.Service
	Destinations *destinations.Service
	Feeds        *feeds.Service
	History      *history.Service
	Inboxes      *inboxes.Service
	Learning     *learning.Service
	Operator     *operator.Service
	Ratings      *ratings.Service
	Reader       *reader.Service
	Rules        *rules.Service
	Settings     *settings.Service
	Status       *status.Service
}

// New wires the subjects. Each may use those that come before it.
func New(c Config) *Service {
	s := &Service{}
	s.Auth = &auth.Service{Store: c.Store, OperatorToken: c.OperatorToken, SSO: c.SSO, Now: c.Now}
	s.Feeds = &feeds.Service{Store: c.Store, Ingest: c.Ingest, Now: c.Now, AllowPrivate: c.AllowPrivate}
	s.Reader = &reader.Service{Store: c.Store, Ingest: c.Ingest, AllowPrivate: c.AllowPrivate, Feeds: s.Feeds}
	s.Inboxes = &inboxes.Service{
		Store: c.Store, Ingest: c.Ingest, Now: c.Now, BaseURL: c.BaseURL,
		Auth: s.Auth, Feeds: s.Feeds,
	}
	s.Destinations = &destinations.Service{
		Store: c.Store, Jobs: c.Jobs, Outbox: c.Outbox, Now: c.Now, BaseURL: c.BaseURL, AllowPrivate: c.AllowPrivate,
		Auth: s.Auth, Feeds: s.Feeds,
	}
	s.Accounts = &accounts.Service{
		Store: c.Store, Jobs: c.Jobs, Now: c.Now, BaseURL: c.BaseURL,
		SSO:  sso.New(c.SSO, c.BaseURL, c.Now),
		Auth: s.Auth, Destinations: s.Destinations, Inboxes: s.Inboxes,
	}
	s.Settings = &settings.Service{Store: c.Store, Jobs: c.Jobs}
	s.Status = &status.Service{Store: c.Store, Destinations: s.Destinations, Feeds: s.Feeds}
	s.History = &history.Service{Store: c.Store, Outbox: c.Outbox, BaseURL: c.BaseURL}
	s.Ratings = &ratings.Service{Store: c.Store, Jobs: c.Jobs, Train: c.Train, Now: c.Now, Accounts: s.Accounts}
	s.Rules = &rules.Service{Store: c.Store, Now: c.Now, History: s.History}
	s.Learning = &learning.Service{
		Store: c.Store, Jobs: c.Jobs, Train: c.Train, Meaning: c.Meaning, Now: c.Now,
		History: s.History,
	}
	s.Config = &config.Service{
		Store: c.Store, Now: c.Now,
		Destinations: s.Destinations, Feeds: s.Feeds, Inboxes: s.Inboxes, Rules: s.Rules, Settings: s.Settings,
		Reader: s.Reader,
	}
	s.Operator = &operator.Service{Store: c.Store, Queues: c.Queues, Now: c.Now}
	return s
}
