package ratings

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
)

var errNotFromSlack = domain.ErrUnauthorized.Errorf("this is not a press that Slack signed in the last five minutes; " +
	"check that the destination has the signing secret of the app that posts its messages")

// Press takes the request that Slack sends when a member presses a button. Slack waits three seconds and never
// sends it again, so this only verifies it and files it as a job: one write, after a read or two.
func (s *Service) Press(ctx context.Context, header http.Header, body []byte) error {
	ctx = context.WithoutCancel(ctx) // the vote must count even if Slack has stopped waiting
	press, isPress := notify.ReadSlackPress(body, s.Now())
	claims, isLink := link.Parse(press.Token)
	if !isPress || !isLink {
		return errNotFromSlack
	}
	user, err := s.Store.User(ctx, claims.Team, claims.User)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return err
	}
	destination, _ := user.Destination(claims.Destination) // one that is gone has no secret, and verifies nothing
	if !notify.SignedBySlack(header, body, destination.SigningSecret, s.Now()) {
		return errNotFromSlack
	}

	// Teammates may share one app, and so its secret. Only the link's own signature shows whose button this is.
	if !claims.Verify(press.Token, destination.LinkKey) {
		return s.refuse(ctx, user, press, "the buttons of this message were revoked")
	}
	user.Actor = domain.Actor{Kind: domain.SlackActor, ID: press.Member}
	votes, err := s.votesOf(ctx, user, claims, press)
	if errors.Is(err, domain.ErrNotFound) {
		return s.refuse(ctx, user, press, "this check-in is too old")
	}
	if err != nil {
		return err
	}
	return s.file(ctx, domain.Job{Press: &domain.Press{Team: user.Team, User: user.ID, Votes: votes, Message: press.Message}})
}

// refuse tells the member why their press did not count.
func (s *Service) refuse(ctx context.Context, user domain.User, press notify.SlackPress, because string) error {
	refusal := "Your vote was not counted, because " + because + "."
	recount := domain.Recount{Team: user.Team, User: user.ID, Message: press.Message, Refusal: refusal}
	return s.file(ctx, domain.Job{Recount: &recount})
}

// votesOf says what a button stands for.
func (s *Service) votesOf(
	ctx context.Context, user domain.User, button link.Link, press notify.SlackPress,
) (votes []domain.ThumbRequest, err error) {
	switch thumb, rates := link.Thumbs[press.Action]; {
	case rates:
		votes = []domain.ThumbRequest{{Alert: button.Subject, Thumb: thumb}}
	case press.Action == link.None:
		votes, err = s.noneOf(ctx, button)
	default:
		err = domain.ErrInvalid.Errorf("FeedMe has no such button")
	}
	for i, vote := range votes {
		votes[i].Voter = user.Voter(vote.Alert)
		votes[i].At = press.At
	}
	return votes, err
}

// file succeeds once a job is in the table, even if its queue is down.
func (s *Service) file(ctx context.Context, job domain.Job) error {
	err := s.Jobs.Commit(ctx, []domain.Job{job}, func(filed []domain.Job) error {
		return s.Store.FileJobs(ctx, filed...)
	})
	if err != nil {
		return fmt.Errorf("filing the press of a Slack button: %w", err)
	}
	return nil
}
