package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// destinationFlags has a flag for each setting of a destination.
type destinationFlags struct {
	wire.DestinationChange
	Header    map[string]string `placeholder:"NAME=VARIABLE" help:"A custom destination's header, with the environment variable that has its value."`
	NoHeaders bool              `help:"Remove a custom destination's headers."`

	SigningSecretFrom string `name:"signing-secret" xor:"secret" placeholder:"VARIABLE" help:"Make Slack's thumbs buttons: the environment variable that has the app's signing secret, or - to type it."`
	NoSigningSecret   bool   `xor:"secret" help:"Make Slack's thumbs links again."`
}

func (f destinationFlags) change(s *session, address string) (wire.DestinationChange, error) {
	change := f.DestinationChange
	if len(f.Header) > 0 || f.NoHeaders {
		headers, err := headersFromEnvironment(f.Header)
		if err != nil {
			return change, err
		}
		change.Headers = &headers
	}
	if address == "-" {
		typed, err := s.secret("address")
		if err != nil {
			return change, err
		}
		address = typed
	}
	if address != "" {
		change.URL = &address
	}
	var err error
	change.SigningSecret, err = f.signingSecret(s)
	return change, err
}

// signingSecret returns nil if neither of its flags is given.
func (f destinationFlags) signingSecret(s *session) (*string, error) {
	switch {
	case f.NoSigningSecret:
		return new(""), nil
	case f.SigningSecretFrom == "":
		return nil, nil
	case f.SigningSecretFrom == "-":
		typed, err := s.secret("signing secret")
		return &typed, err
	}
	secret := os.Getenv(f.SigningSecretFrom)
	if secret == "" {
		return nil, errors.New("--signing-secret must be followed by the name of an environment variable that is set, " +
			"or by - to type the secret")
	}
	return &secret, nil
}

// headersFromEnvironment turns --header flags into headers. Their values stay out of the shell's history.
func headersFromEnvironment(variables map[string]string) (map[string]string, error) {
	headers := map[string]string{}
	for name, variable := range variables {
		headers[name] = os.Getenv(variable)
		if headers[name] == "" {
			return nil, fmt.Errorf("--header %s= must be followed by the name of an environment variable that is set",
				name)
		}
	}
	return headers, nil
}

type destinationsAdd struct {
	Address string                  `arg:"" optional:"" help:"Its URL or e-mail address, or - to read that from standard input."`
	Kind    *domain.DestinationKind `enum:"${kinds}" help:"One of ${enum}. By default what a well-known address shows, else webhook."`
	destinationFlags
}

func (c destinationsAdd) Validate() error {
	if c.Address == "" && (c.Kind == nil || !notify.Collected(*c.Kind)) {
		return errors.New("give the destination's address, or --kind feed, or --kind desktop")
	}
	return nil
}

func (c destinationsAdd) Run(s *session) error {
	change, err := c.change(s, c.Address)
	if err != nil {
		return err
	}
	request := wire.NewDestination{DestinationChange: change}
	if c.Kind != nil {
		request.Kind = *c.Kind
	}
	created, err := s.api.CreateDestination(s.ctx, request)
	if err != nil {
		return err
	}
	err = report(s, created, func(d wire.Destination) {
		s.destination(d)
		s.warnOfQuietHours(d)
		switch {
		case d.Kind == domain.Desktop:
			s.note("To see its alerts, run: feedme monitor")
		case d.Kind != domain.AtomFeed && !d.Blocked():
			s.note("To try it, run: feedme destinations test %s", shellWord(d.Name, d.ID))
		}
	})
	return cmp.Or(err, confirmationError(created))
}

type destinationsSet struct {
	oneDestination
	Address string `name:"url" placeholder:"URL" help:"A new address, or - to read it from standard input. The thumbs in earlier messages then stop working."`
	destinationFlags
}

func (c destinationsSet) Run(s *session) error {
	change, err := c.change(s, c.Address)
	if err != nil {
		return err
	}
	d, err := destinations.findToChange(s, c.Destination, change)
	if err != nil {
		return err
	}
	d, err = s.api.ChangeDestination(s.ctx, d.ID, change)
	if err != nil {
		return err
	}
	return cmp.Or(report(s, d, s.destination), confirmationError(d))
}

func (s *session) destination(d wire.Destination) {
	s.field("Name", d.Name)
	s.field("Kind", d.Kind)
	if d.Kind == domain.Email {
		s.field("Address", d.Host)
	} else {
		s.field("Host", d.Host)
	}
	s.field("Chat", d.ChatID)
	s.field("Routed only", d.RoutedOnly)
	s.field("Calm", d.Calm)
	if d.Calm {
		s.field("Daily cap", cmp.Or(unless(d.DailyCap, 0), "none"))
		s.field("Digest only", d.DigestOnly)
	}
	s.field("One tap", d.OneTap)
	s.field("Track opens", d.TrackOpens)
	s.field("Mention", d.Mention)
	s.field("Buttons", unless(d.Buttons, false))
	s.field("Body", d.Body)
	s.field("Headers", strings.Join(d.HeaderNames, ", "))
	s.destinationSecrets(d)
	if d.Confirmation != nil && d.Confirmation.OK {
		s.note("A link to confirm %s is on its way there. Alerts wait until you follow it.", d.Host)
	}
	if d.Notice != "" {
		s.note("%s", d.Notice)
	}
}

func (s *session) warnOfQuietHours(d wire.Destination) {
	if d.IgnoresQuietHours() {
		s.note("%s gets each alert at once, even in quiet hours. To change that: feedme destinations set %s --calm",
			d.Name, shellWord(d.Name, d.ID))
	}
}

func (s *session) destinationSecrets(d wire.Destination) {
	s.field("Secret", d.Secret)
	s.field("Feed", d.FeedURL)
	if d.Secret != "" {
		s.note("The secret signs each request, and is not shown again.")
	}
	if d.FeedURL != "" {
		s.note("Follow that address in your feed reader. It is a secret, and is not shown again.")
	}
}

// confirmationError says why a new e-mail address was not sent the mail that confirms it.
func confirmationError(d wire.Destination) error {
	if d.Confirmation == nil || d.Confirmation.OK {
		return nil
	}
	return fmt.Errorf(`%s is saved, but its confirming mail did not go: %s. To send it again, run `+
		`"feedme destinations confirm %s"`, d.Name, cell(d.Confirmation.Problem), shellWord(d.Name, d.ID))
}
