package destinations

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// Anyone's address can be typed into a destination, so the mails that ask for its owner's consent are few.
const (
	confirmationsPerDay           = 10 // for one user
	confirmationsPerAddressInHour = 3
)

// CanMail reports whether the operator has set up a mail relay.
func (s *Service) CanMail() bool { return s.Outbox.Sender.CheckRelay() == nil }

// SendConfirmation mails the link that confirms a destination's address again, and returns the relay's answer.
func (s *Service) SendConfirmation(ctx context.Context, user domain.User, id string) (wire.TestResult, error) {
	var to domain.Destination
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		d, err := destinationOf(u, id)
		if err != nil {
			return err
		}
		if d.Blocked == "" {
			return domain.ErrInvalid.Errorf("“%s” needs no confirmation", d.Name)
		}
		to = *d
		return countConfirmation(u, notify.Mailbox(to), s.Now())
	})
	if err != nil {
		return wire.TestResult{}, err
	}
	confirmURL := link.ConfirmURL(s.BaseURL, outboxOf(user, id), to.LinkKey)
	return testResult(to, s.Outbox.Sender.SendConfirmation(ctx, to, user.Name, confirmURL)), nil
}

// confirmNewAddress sends the first confirming mail. The address is saved by now, so a mail that is over the
// limit is a failed result and no error.
func (s *Service) confirmNewAddress(ctx context.Context, user domain.User, id string) (*wire.TestResult, error) {
	result, err := s.SendConfirmation(ctx, user, id)
	if _, refused := domain.RefusalOf(err); refused {
		return &wire.TestResult{Problem: err.Error()}, nil
	}
	return &result, err
}

// countConfirmation notes one more confirming mail, or refuses it. The notes are the user's and not the
// destination's, so that deleting that and adding it again gains nothing.
func countConfirmation(user *domain.User, mailbox string, now time.Time) error {
	next := domain.Confirmation{Sent: now, Address: domain.HashID(10, user.ID, strings.ToLower(mailbox))}
	inLastDay := slices.DeleteFunc(slices.Clone(user.Confirmations), func(c domain.Confirmation) bool {
		return now.Sub(c.Sent) >= 24*time.Hour
	})
	toAddress := slices.DeleteFunc(slices.Clone(inLastDay), func(c domain.Confirmation) bool {
		return c.Address != next.Address || now.Sub(c.Sent) >= time.Hour
	})

	if len(inLastDay) >= confirmationsPerDay {
		hours := int(math.Ceil(24 - now.Sub(inLastDay[0].Sent).Hours()))
		return domain.ErrInvalid.Errorf("a user can ask for %d confirming mails a day; try again in %s",
			confirmationsPerDay, text.Plural(hours, "hour"))
	}
	if len(toAddress) >= confirmationsPerAddressInHour {
		minutes := int(math.Ceil(60 - now.Sub(toAddress[0].Sent).Minutes()))
		return domain.ErrInvalid.Errorf("an address gets %d confirming mails an hour; look in its spam folder, "+
			"or try again in %s", confirmationsPerAddressInHour, text.Plural(minutes, "minute"))
	}
	user.Confirmations = append(inLastDay, next)
	return nil
}

// Recipient is the owner of an e-mail address, who has followed a link that was mailed there.
type Recipient struct {
	Address string
	// User is the name of the user whose alerts the address gets.
	User    string
	Blocked domain.Block

	visitor auth.Visitor
}

var errBadMailLink = domain.ErrNotFound.Errorf(
	"this link is damaged or out of date; use the one in the latest mail, if there is a newer one")

// Recipient checks the token of a link that confirms an address or unsubscribes it. Either link can do both,
// since only the address's owner has them.
func (s *Service) Recipient(ctx context.Context, token string) (Recipient, error) {
	visitor, to, err := s.visitDestination(ctx, token, errBadMailLink)
	if err != nil {
		return Recipient{}, err
	}
	if to.Kind != domain.Email || visitor.Subject != link.Confirm && visitor.Subject != link.Unsubscribe {
		return Recipient{}, errBadMailLink
	}
	return Recipient{Address: notify.Mailbox(to), User: visitor.User.Name, Blocked: to.Blocked, visitor: visitor}, nil
}

// ConfirmMail lets mail go to a recipient, beginning with what has waited.
func (s *Service) ConfirmMail(ctx context.Context, recipient Recipient) error {
	return s.block(ctx, recipient, "")
}

// StopMail stops mail to a recipient.
func (s *Service) StopMail(ctx context.Context, recipient Recipient) error {
	return s.block(ctx, recipient, domain.Unsubscribed)
}

func (s *Service) block(ctx context.Context, recipient Recipient, reason domain.Block) error {
	visitor := recipient.visitor
	request := domain.Request{Resume: reason == ""}
	_, err := s.updateDestination(ctx, visitor.User, visitor.Destination, request, func(d *domain.Destination) error {
		if d.LinkKey != visitor.LinkKey { // the address has just been changed, and this link is for the old one
			return errBadMailLink
		}
		d.Blocked = reason
		return nil
	})
	return err
}

// visitDestination checks the token of a link that is about a destination itself, and returns badLink if
// it does not verify.
func (s *Service) visitDestination(
	ctx context.Context, token string, badLink error,
) (auth.Visitor, domain.Destination, error) {
	visitor, err := s.Auth.Visit(ctx, token)
	if errors.Is(err, domain.ErrNotFound) {
		err = badLink
	}
	to, _ := visitor.User.Destination(visitor.Destination)
	return visitor, to, err
}
