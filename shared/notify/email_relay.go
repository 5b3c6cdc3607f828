package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"feedme/shared/domain"
)

const noRelay = "this server cannot send e-mail yet: its operator must set FEEDME_SMTP_URL and FEEDME_MAIL_FROM"

// Relay is the SMTP server through which a deployment sends e-mail. The zero Relay sends none.
type Relay struct {
	// URL is smtp://user:password@host:port for STARTTLS, or smtps://… for TLS from the start. It is a secret.
	URL string
	// From is the sender's address, with or without a name.
	From string

	// A test may set these, to trust its own certificate and to stand in for a relay elsewhere.
	tlsConfig *tls.Config
	dial      gomail.DialContextFunc
}

// Check returns what is wrong with the operator's settings. It never quotes the URL.
func (r Relay) Check() error {
	if r.URL == "" && r.From == "" {
		return nil
	}
	if _, err := r.server(); err != nil {
		return err
	}
	_, err := r.sender()
	return err
}

func (r Relay) server() (*url.URL, error) {
	server, err := url.Parse(r.URL)
	if err != nil || server.Scheme != "smtp" && server.Scheme != "smtps" || server.Hostname() == "" ||
		len(server.Path) > 1 || server.RawQuery != "" || server.Fragment != "" {
		return nil, errors.New("FEEDME_SMTP_URL must be like smtp://USER:PASSWORD@HOST:587 or " +
			"smtps://USER:PASSWORD@HOST:465, with any / ? # or % in the password percent-encoded, as in %2F")
	}
	return server, nil
}

func (r Relay) sender() (*mail.Address, error) {
	from, err := mail.ParseAddress(r.From)
	if err != nil {
		return nil, errors.New("FEEDME_MAIL_FROM must be the address that mail comes from, such as feedme@example.org")
	}
	if from.Name == "" {
		from.Name = "FeedMe"
	}
	return from, nil
}

func domainOf(address *mail.Address) string {
	return address.Address[strings.LastIndex(address.Address, "@")+1:]
}

// letter is one mail to one address.
type letter struct {
	// id becomes the Message-ID, by which a mail program drops a repeat.
	id          string
	to          string
	subject     string
	text        string
	html        string
	unsubscribe string
	priority    domain.Priority
}

// send hands a letter to the relay. The context must have a deadline, and be cancelled afterwards.
func (r Relay) send(ctx context.Context, l letter, now time.Time) Result {
	if r.URL == "" {
		return failure(noRelay)
	}
	message, err := r.compose(l, now)
	if err != nil {
		return failure(err.Error())
	}
	client, err := r.client(ctx)
	if err != nil {
		return failure(err.Error())
	}
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() { // whatever went wrong while saying goodbye
		return Result{OK: true, Status: smtpOK, Answer: "the mail relay took it"}
	}
	return judgeSMTP(errors.Join(err, ctx.Err()), secretsIn(r.URL))
}

func (r Relay) compose(l letter, now time.Time) (*gomail.Msg, error) {
	from, err := r.sender()
	if err != nil {
		return nil, err
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(from)
	message.ToMailAddress(&mail.Address{Address: l.to})
	// A mail program would decode "=?" in a title as the start of an encoded word.
	message.Subject(strings.ReplaceAll(l.subject, "=?", "="+invisible+"?"))
	message.SetDateWithValue(now)
	message.SetMessageIDWithValue(l.id + "@" + domainOf(from))
	message.SetGenHeader("Auto-Submitted", "auto-generated") // RFC 3834: no out-of-office replies
	if l.unsubscribe != "" {
		message.SetListUnsubscribe(l.unsubscribe)
		message.SetListUnsubscribePost() // RFC 8058
	}
	switch l.priority {
	case domain.Critical:
		message.SetImportance(gomail.ImportanceHigh)
	case domain.Low:
		message.SetImportance(gomail.ImportanceLow)
	}
	message.SetBodyString(gomail.TypeTextPlain, l.text)
	if l.html != "" {
		message.AddAlternativeString(gomail.TypeTextHTML, l.html)
	}
	return message, nil
}

// client returns a client that insists on TLS unless the relay is on this machine.
func (r Relay) client(ctx context.Context) (*gomail.Client, error) {
	server, err := r.server()
	if err != nil {
		return nil, err
	}
	from, err := r.sender()
	if err != nil {
		return nil, err
	}
	tlsConfig := r.tlsConfig
	if tlsConfig == nil {
		tlsConfig = &tls.Config{ServerName: server.Hostname(), MinVersion: tls.VersionTLS12}
	}

	options := []gomail.Option{
		gomail.WithTimeout(sendTimeout),
		gomail.WithTLSConfig(tlsConfig),
		// RFC 5321 asks for a full domain name. The default is the host's name, which Google's relay refuses from a container.
		gomail.WithHELO(domainOf(from)),
	}
	dial := new(net.Dialer).DialContext
	port := gomail.DefaultPortTLS
	switch {
	case server.Scheme == "smtps":
		options = append(options, gomail.WithSSL())
		dial = (&tls.Dialer{Config: tlsConfig}).DialContext
		port = gomail.DefaultPortSSL
	case IsLoopback(server):
		// Plain text would do here, but some local relays insist on STARTTLS, with a certificate of their own making.
		tlsConfig.InsecureSkipVerify = true
		options = append(options, gomail.WithTLSPolicy(gomail.TLSOpportunistic))
		port = gomail.DefaultPort
	default:
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if r.dial != nil {
		dial = r.dial
	}
	if server.Port() != "" {
		port, _ = strconv.Atoi(server.Port()) // url.Parse allows only digits, and WithPort checks the range
	}
	options = append(options, gomail.WithPort(port), gomail.WithDialContextFunc(closeWith(ctx, dial)))

	if password, ok := server.User.Password(); ok {
		options = append(options,
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin),
			gomail.WithUsername(server.User.Username()),
			gomail.WithPassword(password))
	}
	client, err := gomail.NewClient(server.Hostname(), options...)
	if err != nil {
		return nil, fmt.Errorf("using FEEDME_SMTP_URL: %w", err)
	}
	return client, nil
}

// closeWith makes connections end with a context. The library heeds one only while it dials, and leaves
// the connection open when a greeting or a sign-in fails.
func closeWith(ctx context.Context, dial gomail.DialContextFunc) gomail.DialContextFunc {
	return func(dialCtx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(dialCtx, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
}

// IsLoopback reports whether an address is on this machine.
func IsLoopback(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}
