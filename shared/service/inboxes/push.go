package inboxes

import (
	"context"
	"errors"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/inbound"
	"feedme/shared/wire"
)

// Push accepts what a sender posted to an inbox. The sender holds the inbox's token or, being GitHub, has signed
// the body. The request comes without its body: unless that is signed, it is read only once the token is checked.
func (s *Service) Push(
	ctx context.Context, id, secret string, request inbound.Request, readBody func() ([]byte, error),
) (wire.Pushed, error) {
	signed := inbound.IsGitHub(request.Header) && (secret == "" || inbound.IsSigned(request.Header))
	if !signed {
		if err := s.checkInboxToken(ctx, id, secret); err != nil {
			return wire.Pushed{}, err
		}
	}
	team, _, _ := strings.Cut(id, "-")
	inbox, err := s.inbox(ctx, team, id)
	if err != nil {
		return wire.Pushed{}, err
	}
	request.Body, err = readBody()
	if errors.Is(err, domain.ErrTooLarge) && !signed { // of a signed one, nothing shows yet that it is the sender's
		return wire.Pushed{}, s.refuse(ctx, inbox, request, err)
	}
	if err != nil {
		return wire.Pushed{}, err
	}
	if signed {
		if err := inbound.VerifyGitHub(request.Header, request.Body, inbox.Secret); err != nil {
			return wire.Pushed{}, err
		}
	}
	return s.accept(ctx, inbox, request)
}

func (s *Service) checkInboxToken(ctx context.Context, id, secret string) error {
	caller, err := s.Auth.Authenticate(ctx, secret, domain.InboxToken, domain.APIToken)
	switch {
	case err != nil:
		return err
	case caller.Token.Kind != domain.InboxToken:
		return domain.ErrForbidden.Errorf(
			"pushing needs the inbox's own token, which was shown when the inbox was made")
	case caller.Token.Owner != id:
		return domain.ErrNotFound.Errorf("the token belongs to another inbox; check the address")
	}
	return nil
}

// Send is Push for a user who manages the inbox, and so could give it a token at any time.
func (s *Service) Send(ctx context.Context, user domain.User, id string, body []byte) (wire.Pushed, error) {
	inbox, err := s.managedInbox(ctx, user, id)
	if errors.Is(err, domain.ErrForbidden) {
		return wire.Pushed{}, domain.ErrForbidden.Errorf(
			"only this inbox's maker or an admin can send to it without its token")
	}
	if err != nil {
		return wire.Pushed{}, err
	}
	return s.accept(ctx, inbox, inbound.Request{Body: body, OwnFormat: true})
}

func (s *Service) accept(ctx context.Context, inbox domain.Source, request inbound.Request) (wire.Pushed, error) {
	request.Mapping = inbox.Mapping
	push, err := inbound.Parse(request)
	if err != nil {
		return wire.Pushed{}, s.refuse(ctx, inbox, request, err)
	}
	if push.ConfirmURL != "" {
		if err := s.Ingest.ConfirmSNS(ctx, push.ConfirmURL); err != nil {
			return wire.Pushed{}, s.refuse(ctx, inbox, request, err)
		}
	}
	if err := s.markWorking(ctx, inbox); err != nil {
		return wire.Pushed{}, err
	}
	accepted, err := s.Ingest.Push(ctx, inbox, push.Alerts)
	return wire.Pushed{Accepted: accepted, Ignored: len(push.Alerts) - accepted, Reply: push.Reply}, err
}
