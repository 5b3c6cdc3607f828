package ingest

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// Joining is a subscription to a source that has not just been fetched.
type Joining struct {
	Subscription domain.Subscription
	// Source is created if the team lacks it and the subscription has its address.
	Source domain.Source
	// Decide is how many of the source's newest alerts are decided like new ones. The rest are backlog.
	Decide int
}

// MaxJoinings is how many subscriptions fit one call of Join.
const MaxJoinings = 16

// Join adds one user's subscriptions to distinct sources of a team, and returns how many it added. It leaves out
// a source that has just been deleted or made private.
//
// The commit fails if any of the sources has changed since its alerts were read, and is then tried again. So each
// alert reaches the user either here or through the poll that finds it.
func (s *Step) Join(ctx context.Context, joinings []Joining) (added int, err error) {
	err = store.Retry(ctx, store.MaxTries, func() error {
		added, err = s.joinOnce(ctx, joinings)
		return err
	})
	return added, err
}

func (s *Step) joinOnce(ctx context.Context, joinings []Joining) (int, error) {
	refs := make([]domain.FeedRef, len(joinings))
	for i, joining := range joinings {
		refs[i] = domain.FeedRef{Team: joining.Source.Team, Source: joining.Source.ID}
	}
	stored, err := s.Store.SourcesToUpdate(ctx, refs)
	if err != nil {
		return 0, fmt.Errorf("reading %d sources to join: %w", len(refs), err)
	}

	var updates []store.SourceUpdate
	var jobs []domain.Job
	var unread []domain.FeedRef
	for i, joining := range joinings {
		source := stored[i].Value
		if !stored[i].Exists() && joining.Subscription.URL != "" {
			source = joining.Source
			source.Poll = domain.PollState{}
			source.Imported = s.Now()
		}
		if source.ID == "" || source.Owner != joining.Source.Owner {
			continue
		}
		updates = append(updates, store.SourceUpdate{Old: stored[i], Source: source, Subscriber: &joining.Subscription})
		if source.Kind == domain.Feed && source.Poll.Succeeded.IsZero() {
			unread = append(unread, refs[i]) // its first poll brings the backlog
			continue
		}
		window, err := s.Store.Window(ctx, source.Team, source.ID)
		if err != nil {
			return 0, fmt.Errorf("reading the marks of source %s: %w", source.ID, err)
		}
		welcome, err := s.joiningJobs(ctx, source, joining.Subscription, window, joining.Decide)
		if err != nil {
			return 0, err
		}
		jobs = append(jobs, welcome...)
	}
	if len(updates) == 0 {
		return 0, nil
	}
	if err := s.commit(ctx, append(jobs, pollJobs(unread)...), updates...); err != nil {
		return 0, err
	}
	return len(updates), nil
}

// joiningJobs returns the jobs that give a new subscriber what a source holds: the newest to be decided, and the
// rest as backlog.
func (s *Step) joiningJobs(
	ctx context.Context, source domain.Source, sub domain.Subscription, newestFirst []domain.Mark, decide int,
) ([]domain.Job, error) {
	ids := make([]string, len(newestFirst))
	for i, mark := range newestFirst {
		ids[i] = mark.Alert
	}
	decide = min(max(decide, 0), len(ids))
	news := ids[:decide]
	backlog := ids[decide:]

	// Someone who subscribes again must not be sent an alert a second time.
	decided, err := s.Store.DecisionsByID(ctx, domain.User{Team: sub.Team, ID: sub.User}, news)
	if err != nil {
		return nil, fmt.Errorf("reading the decisions of user %s: %w", sub.User, err)
	}
	news = slices.DeleteFunc(news, func(id string) bool { return decided[id].Alert != "" })

	cause := domain.ListedAtSubscribing
	if source.Kind == domain.Inbox {
		cause = domain.PushedUnfollowed
	}
	user := []string{sub.User}
	return append(batchJob(source, news, user, ""), batchJob(source, backlog, user, cause)...), nil
}
