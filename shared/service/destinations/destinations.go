// Package destinations manages where a user's alerts go, and shows what was sent there. The sending itself is
// in pipeline/outbox.
package destinations

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/notify"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/service/auth"
	"feedme/shared/service/feeds"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service manages destinations and their deliveries.
type Service struct {
	Store        *store.Store
	Jobs         *jobs.Dispatcher
	Outbox       *outbox.Step
	Now          func() time.Time
	BaseURL      string
	AllowPrivate bool

	Auth  *auth.Service
	Feeds *feeds.Service
}

func outboxOf(user domain.User, destination string) domain.OutboxRef {
	return domain.OutboxRef{Team: user.Team, User: user.ID, Destination: destination}
}

func wakeJob(user domain.User, destination string, request domain.Request) domain.Job {
	return domain.Job{Wake: &domain.Wake{OutboxRef: outboxOf(user, destination), Request: request}}
}

// WakeJobs returns a job for each of a user's destinations, which brings a request to its outbox.
func WakeJobs(user domain.User, request domain.Request) []domain.Job {
	return listing.Map(user.Destinations, func(d domain.Destination) domain.Job { return wakeJob(user, d.ID, request) })
}

// destinationOf finds one of a user's destinations, to read or to change.
func destinationOf(user *domain.User, id string) (*domain.Destination, error) {
	for i := range user.Destinations {
		if user.Destinations[i].ID == id {
			return &user.Destinations[i], nil
		}
	}
	return nil, domain.ErrNotFound.Errorf("you have no such destination; check the id")
}

// Create adds a destination. It sends nothing, except the mail that confirms an e-mail address.
func (s *Service) Create(
	ctx context.Context, user domain.User, request wire.NewDestination,
) (wire.Destination, error) {
	d := New(KindOf(request))
	if err := s.Apply(&d, request.DestinationChange); err != nil {
		return wire.Destination{}, err
	}
	user, err := s.updateUser(ctx, user, func(u *domain.User) error {
		if len(u.Destinations) >= domain.MaxDestinations {
			return domain.ErrInvalid.Errorf("a user has at most %d destinations; delete one first",
				domain.MaxDestinations)
		}
		if request.Name == nil {
			d.Name = unusedName(*u, d)
		}
		u.Destinations = append(u.Destinations, d)
		return checkName(*u, d)
	})
	if err != nil {
		return wire.Destination{}, err
	}

	view := destinationView(d, domain.Outbox{})
	s.showSecrets(&view, user, d)
	view.Notice = s.loopbackNotice(d)
	if d.Blocked != "" {
		view.Confirmation, err = s.confirmNewAddress(ctx, user, d.ID)
	}
	return view, err
}

// KindOf returns the kind that a request names, or else the one that its address shows.
func KindOf(request wire.NewDestination) domain.DestinationKind {
	var inferred domain.DestinationKind
	switch {
	case request.Body != nil:
		inferred = domain.Custom
	case request.URL != nil:
		inferred, _ = notify.Infer(*request.URL)
	}
	return cmp.Or(request.Kind, inferred, domain.Webhook)
}

// Change changes a destination. A change that may have mended it also sends again what it gave up.
func (s *Service) Change(
	ctx context.Context, user domain.User, id string, change wire.DestinationChange,
) (wire.Destination, error) {
	request := domain.Request{Resume: change.MayMend(), Resend: change.MayMend()}
	var newMailbox bool
	user, err := s.updateDestination(ctx, user, id, request, func(d *domain.Destination) error {
		before := *d
		if err := s.Apply(d, change); err != nil {
			return err
		}
		if d.URL != before.URL || d.ChatID != before.ChatID {
			d.Moved = s.Now()
		}
		newMailbox = d.Kind == domain.Email && d.URL != before.URL
		return nil
	})
	if err != nil {
		return wire.Destination{}, err
	}
	view, err := s.Get(ctx, user, id)
	if err == nil && newMailbox {
		view.Confirmation, err = s.confirmNewAddress(ctx, user, id)
	}
	return view, err
}

// ReplaceSecret revokes the links that were sent to a destination. It gives a webhook a new signing secret,
// and a feed a new address.
func (s *Service) ReplaceSecret(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	var replaced domain.Destination
	user, err := s.updateDestination(ctx, user, id, domain.Request{}, func(d *domain.Destination) error {
		replaceSecrets(d)
		replaced = *d
		return nil
	})
	if err != nil {
		return wire.Destination{}, err
	}
	view, err := s.Get(ctx, user, id)
	s.showSecrets(&view, user, replaced)
	return view, err
}

// updateDestination changes one destination, and wakes its outbox so that the change takes effect at once.
func (s *Service) updateDestination(
	ctx context.Context, user domain.User, id string, request domain.Request, change func(*domain.Destination) error,
) (domain.User, error) {
	request.Rescan = true
	return s.updateUser(ctx, user, func(u *domain.User) error {
		d, err := destinationOf(u, id)
		if err != nil {
			return err
		}
		if err := change(d); err != nil {
			return err
		}
		return checkName(*u, *d)
	}, wakeJob(user, id, request))
}

// Delete removes a destination with its outbox. It refuses while a subscription or rule
// sends there alone, whose alerts would then go nowhere or to places that were not meant for them.
func (s *Service) Delete(ctx context.Context, user domain.User, id string) error {
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		d, err := destinationOf(u, id)
		if err != nil {
			return err
		}
		// These are read after the user, whose version then shows whether a route was added meanwhile.
		subscriptions, err := s.Feeds.Subscriptions(ctx, user)
		if err != nil {
			return fmt.Errorf("looking for what sends to destination %s: %w", id, err)
		}
		if senders := sendingOnlyTo(*u, subscriptions, id); len(senders) > 0 {
			return domain.ErrInvalid.Errorf("“%s” is the only destination of %s; choose another there first",
				d.Name, text.FirstFew(senders))
		}
		outbox.RememberRemoved(u, *d, s.Now())
		u.Destinations = slices.DeleteFunc(u.Destinations, func(d domain.Destination) bool { return d.ID == id })
		return nil
	}, wakeJob(user, id, domain.Request{}))
	return err
}

// sendingOnlyTo names the rules and subscriptions that have one destination and no other.
func sendingOnlyTo(user domain.User, subscriptions []wire.Subscription, id string) []string {
	var senders []string
	for _, rule := range user.Rules {
		if slices.Equal(user.Existing(rule.Destinations), []string{id}) {
			senders = append(senders, "the rule “"+cmp.Or(rule.Name, rule.When)+"”")
		}
	}
	for _, subscription := range subscriptions {
		if slices.Equal(user.Existing(subscription.Destinations), []string{id}) {
			senders = append(senders, "the subscription “"+subscription.Title+"”")
		}
	}
	return senders
}

// updateUser changes a user, and sends the jobs that are filed with the change.
func (s *Service) updateUser(
	ctx context.Context, user domain.User, change func(*domain.User) error, jobs ...domain.Job,
) (domain.User, error) {
	var changed domain.User
	err := s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) (err error) {
		changed, err = s.Store.UpdateUser(ctx, user, change, filed...)
		return err
	})
	return changed, err
}
