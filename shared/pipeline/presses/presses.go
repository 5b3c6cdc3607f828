// Package presses follows up the presses of Slack's buttons.
//
// Slack wants its answer within three seconds, so the api step only checks a press and files it. Record then counts it
// from the train queue, where the presses of a whole channel take turns and so do not contend. Recount shows the
// result in the message from the deliver queue, where waiting for Slack holds up no rating.
package presses

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/train"
	"feedme/shared/store"
)

const (
	// maxPosts is how often Slack lets one response_url be used.
	maxPosts = 5
	// A post that failed for a temporary reason is tried again after retryDelay, or after the wait that Slack asks for
	// up to maxRetryDelay.
	retryDelay    = 2 * time.Second
	maxRetryDelay = time.Minute
)

// Step handles both kinds of job. It is safe for concurrent use.
type Step struct {
	Store  *store.Store
	Jobs   *jobs.Dispatcher
	Train  *train.Step
	Sender *notify.Sender
	Log    *slog.Logger
}

// Record counts the votes of a press, and returns the jobs that show them and learn from them.
func (s *Step) Record(ctx context.Context, press domain.Press) ([]domain.Job, error) {
	recount := domain.Recount{Team: press.Team, User: press.User, Message: press.Message}
	var next []domain.Job
	for _, vote := range press.Votes {
		followUp, err := s.Train.Record(ctx, domain.QueuedRating{Team: press.Team, User: press.User, Request: vote})
		switch {
		case errors.Is(err, domain.ErrNotFound):
			recount.Refusal = "Your vote was not counted, because that alert is no longer in the history."
		case errors.Is(err, domain.ErrInvalid):
			recount.Refusal = "Your vote was not counted, because " + err.Error() + "."
		case err != nil:
			return nil, fmt.Errorf("recording a vote on alert %s: %w", vote.Alert, err)
		default:
			recount.Alert = vote.Alert
			next = append(next, domain.Job{FollowUp: &followUp})
		}
	}
	if press.Message.ResponseURL != "" {
		next = append(next, domain.Job{Recount: &recount})
	}
	return next, nil
}

// Recount shows the votes in a message. If Slack refuses, it only logs that, since the votes count anyway.
func (s *Step) Recount(ctx context.Context, job domain.Recount) error {
	job.Posts++
	if job.Refusal != "" {
		return s.retryIfTemporary(ctx, job, s.Sender.TellVoter(ctx, job.Message, job.Refusal))
	}
	shown, err := s.counts(ctx, job)
	if err != nil || len(shown) == 0 {
		return err
	}
	if result := s.Sender.ShowVotes(ctx, job.Message, shown, job.Alert); !result.OK {
		return s.retryIfTemporary(ctx, job, result)
	}

	// The post for a later vote may have overtaken this one, which has then put the older counts back.
	latest, err := s.counts(ctx, job)
	if err != nil || maps.Equal(latest, shown) || job.Posts >= maxPosts {
		return err
	}
	return s.Jobs.Submit(ctx, domain.Job{Recount: &job})
}

// counts returns the votes on every alert of the message, and nothing if its user is gone. The copy of the message that
// came with the press may lack the latest votes on its other alerts.
func (s *Step) counts(ctx context.Context, job domain.Recount) (map[string]domain.VoteCount, error) {
	user, err := s.Store.User(ctx, job.Team, job.User)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	alerts := notify.AlertsWithButtons(job.Message)
	ratings, err := s.Store.RatingsByID(ctx, user, alerts)
	if err != nil {
		return nil, fmt.Errorf("reading the votes on %d alerts: %w", len(alerts), err)
	}
	counts := map[string]domain.VoteCount{}
	for _, alert := range alerts {
		counts[alert] = ratings[alert].AllVotes().Count(user)
	}
	return counts, nil
}

func (s *Step) retryIfTemporary(ctx context.Context, job domain.Recount, result notify.Result) error {
	if result.OK {
		return nil
	}
	temporary := result.Status == 0 || result.Status == http.StatusTooManyRequests ||
		result.Status >= http.StatusInternalServerError
	if !temporary || job.Posts >= maxPosts {
		s.Log.Warn("a Slack message does not show its votes", "team", job.Team, "user", job.User, "error", result.Problem)
		return nil
	}
	delay := min(max(result.RetryAfter, retryDelay), maxRetryDelay)
	return s.Jobs.SubmitAfter(ctx, delay, domain.Job{Recount: &job})
}
