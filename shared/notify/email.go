package notify

import (
	"bytes"
	"context"
	"io"
	"mime/quotedprintable"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
)

// email sends mail through the operator's Relay. An address gets nothing until its owner has confirmed it.
var email = Kind{
	Name:  domain.Email,
	Label: "E-mail",
	Help:  "Give your e-mail address. It gets a link to confirm first.",
	Pace:  time.Second, // SES's lowest sending rate

	check: checkEmail,
}

const (
	mailto = "mailto:"
	// maxMailboxBytes is RFC 5321's limit.
	maxMailboxBytes = 254
	// maxMailBytes keeps the HTML, as it is encoded for sending, under the 102 KB at which Gmail cuts a message
	// off, with its last thumbs.
	maxMailBytes = 100_000
)

// Mailbox returns the e-mail address of an e-mail destination.
func Mailbox(to domain.Destination) string { return strings.TrimPrefix(to.URL, mailto) }

// parseMailbox reads one e-mail address, with or without mailto: or a name before it.
func parseMailbox(typed string) (mailbox string, ok bool) {
	if len(typed) > len(mailto) && strings.EqualFold(typed[:len(mailto)], mailto) {
		typed = typed[len(mailto):]
	}
	address, err := mail.ParseAddress(typed)
	// These characters are legal but all but unused, and they mark a web address or a mailto: with a subject.
	if err != nil || strings.ContainsAny(address.Address, ` "/?:,<>`) || strings.Count(address.Address, "@") != 1 {
		return "", false
	}
	return address.Address, len(address.Address) <= maxMailboxBytes
}

func parseMailto(address string) (*url.URL, error) {
	mailbox, ok := parseMailbox(address)
	if !ok {
		return nil, domain.ErrInvalid.Errorf("give one e-mail address, such as ada@example.org")
	}
	return &url.URL{Scheme: "mailto", Opaque: mailbox}, nil
}

func checkEmail(to domain.Destination, _ *url.URL) error {
	if to.OneTap {
		return domain.ErrInvalid.Errorf("e-mail cannot have one_tap: mail scanners open links and run their " +
			"scripts, so they would rate for you")
	}
	return nil
}

// mailFits reports whether a tidy message is short enough to be shown whole.
// It measures the HTML as quoted-printable, in which a letter of most scripts takes six to nine bytes.
func mailFits(m Message) bool {
	var encoded bytes.Buffer
	encoder := quotedprintable.NewWriter(&encoded)
	_, _ = io.WriteString(encoder, alertsHTML(m)) // a buffer takes everything
	_ = encoder.Close()
	return encoded.Len() <= maxMailBytes
}

func (s *Sender) mailAlerts(ctx context.Context, to domain.Destination, m Message) Result {
	m = email.fit(to, tidy(m))
	mail := letter{
		id:          mailID(m),
		to:          Mailbox(to),
		subject:     headlineOf(m),
		text:        alertsText(m),
		unsubscribe: m.UnsubscribeURL,
		priority:    priorityOf(m),
	}
	if !m.Plain {
		mail.html = alertsHTML(m)
	}
	return s.relay.send(ctx, mail, s.now())
}

// mailID stays the same when a delivery is retried, and changes when the user asks for the alert again. Mail
// programs hide a mail whose Message-ID they have seen. A single alert's time is when its delivery was queued.
func mailID(m Message) string {
	if m.Type != TypeDelivered {
		return m.ID
	}
	return m.ID + "." + strconv.FormatInt(m.Time.UnixMilli(), 36)
}

// CheckRelay returns domain.ErrInvalid, with what the operator must set, if there is no way to send e-mail.
func (s *Sender) CheckRelay() error {
	if s.relay.URL == "" {
		return domain.ErrInvalid.Errorf("%s", noRelay)
	}
	return nil
}

// SendConfirmation asks the owner of an e-mail destination's address whether they want a user's alerts.
func (s *Sender) SendConfirmation(ctx context.Context, to domain.Destination, user, confirmURL string) Result {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()

	view := confirmationView{User: shortLine(user, authorLength), URL: confirmURL}
	mail := letter{
		id:      "confirm_" + domain.RandomID(20),
		to:      Mailbox(to),
		subject: "Confirm your address for FeedMe",
		text:    confirmationText(view),
		html:    renderHTML("confirmation", view),
	}
	return s.relay.send(ctx, mail, s.now())
}
