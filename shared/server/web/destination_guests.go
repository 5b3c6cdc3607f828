package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service/destinations"
)

// destinationGuestRoutes lists what the owner of an e-mail address, or a feed reader, reaches by a signed link.
func (s *site) destinationGuestRoutes() {
	s.guestPage(link.ConfirmPath+"{token}", (*visit).recipientPage)
	s.guestForm(link.ConfirmPath+"{token}", (*visit).confirm)
	s.guestPage(link.UnsubscribePath+"{token}", (*visit).recipientPage)
	s.guestForm(link.UnsubscribePath+"{token}", (*visit).unsubscribe)
	s.handle("GET "+link.FeedPath+"{token}", anyOrigin((*visit).atomFeed))
}

type recipientView struct {
	destinations.Recipient
	// Leaving is set on the page of the link that unsubscribes.
	Leaving         bool
	ConfirmPath     string
	UnsubscribePath string
}

// recipientPage changes nothing and never submits itself, since mail scanners open links too.
func (v *visit) recipientPage() error {
	token := v.r.PathValue("token")
	recipient, err := v.svc.Destinations.Recipient(v.ctx, token)
	if errors.Is(err, domain.ErrNotFound) {
		v.status = http.StatusNotFound
		return v.render("problem", "This link no longer works", sentence(err.Error()))
	}
	if err != nil {
		return err
	}
	return v.render("recipient", "Alerts by e-mail", recipientView{
		Recipient:       recipient,
		Leaving:         strings.HasPrefix(v.Path(), link.UnsubscribePath),
		ConfirmPath:     link.ConfirmPath + token,
		UnsubscribePath: link.UnsubscribePath + token,
	})
}

func (v *visit) confirm() error {
	return v.actAsRecipient(v.svc.Destinations.ConfirmMail, "Confirmed.")
}

// unsubscribe also answers a mail program's one-click POST, which RFC 8058 forbids us to redirect.
func (v *visit) unsubscribe() error {
	return v.actAsRecipient(v.svc.Destinations.StopMail, "Unsubscribed.")
}

func (v *visit) actAsRecipient(act func(context.Context, destinations.Recipient) error, done string) error {
	recipient, err := v.svc.Destinations.Recipient(v.ctx, v.r.PathValue("token"))
	if err != nil {
		return err
	}
	if err := act(v.ctx, recipient); err != nil {
		return err
	}
	if v.r.URL.Query().Has("page") {
		return v.redirect(v.Path())
	}
	return v.writeText(done)
}
