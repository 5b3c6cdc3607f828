package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

var destinations = collection[wire.Destination]{
	noun:    "destination",
	command: "destinations",
	keys:    func(d wire.Destination) []string { return []string{d.ID, d.Name} },
	list:    client.Client.Destinations,
	delete:  client.Client.DeleteDestination,
}

type destinationsCommand struct {
	userFlags
	List          destinationsList       `cmd:"" default:"withargs" help:"List your destinations."`
	Add           destinationsAdd        `cmd:"" help:"Add a chat, a webhook or your desktop."`
	Set           destinationsSet        `cmd:"" help:"Change a destination."`
	Test          destinationsTest       `cmd:"" help:"Send a test message, and show the answer."`
	Deliveries    destinationsDeliveries `cmd:"" help:"List what was sent or waits to be."`
	Resend        destinationsResend     `cmd:"" help:"Send a delivery again."`
	Resume        destinationsResume     `cmd:"" help:"End a pause, and send what has waited."`
	ReplaceSecret destinationsSecret     `cmd:"" help:"Revoke the links sent there, and replace a webhook's secret."`
	Remove        destinationsRemove     `cmd:"" help:"Delete destinations, with what waits for them."`
}

func (destinationsCommand) Help() string {
	return `Most chat addresses are secrets. Give - for one to type or pipe it, and keep it out of your shell's history.

Examples:

  feedme destinations add https://ntfy.sh/a-topic-of-yours --name phone
  feedme destinations add - --kind mattermost --name team
  feedme destinations add --kind desktop
  feedme destinations test phone
  feedme destinations set phone --daily-cap 20
  feedme destinations deliveries phone`
}

type destinationsList struct{}

func (destinationsList) Run(s *session) error {
	return destinations.table(s, `You have no destinations. Add one with "feedme destinations add URL".`, "ID\tNAME*\tKIND\tHOST*\tDAILY CAP\tSTATE\tERROR*", func(d wire.Destination) []any {
		if !d.Calm {
			d.DailyCap = 0
		}
		return []any{d.ID, d.Name, d.Kind, d.Host, unless(d.DailyCap, 0), d.State, d.Error}
	})
}

// sending is the flags that say how a destination is sent to.
type sending struct {
	Name       *string `help:"A name for it. By default, its kind."`
	ChatID     *string `placeholder:"ID" help:"The chat, for Telegram. Write a negative one as --chat-id=-100."`
	DailyCap   *int    `placeholder:"50" help:"Messages a day before the rest go to the digest. 0 for no cap."`
	Calm       *bool   `negatable:"" help:"Apply quiet hours, roll-ups and the cap. Off for a new webhook."`
	OneTap     *bool   `negatable:"" help:"Let a rating link's page submit itself."`
	TrackOpens *bool   `negatable:"" help:"Count opening an alert as a thumbs-up."`
}

func (f sending) change(s *session, address string) (change wire.DestinationChange, err error) {
	change = wire.DestinationChange{Name: f.Name, ChatID: f.ChatID, OneTap: f.OneTap, TrackOpens: f.TrackOpens, Calm: f.Calm, DailyCap: f.DailyCap}
	if address == "-" {
		address, err = s.secret("address")
	}
	if address != "" {
		change.URL = &address
	}
	return change, err
}

type destinationsAdd struct {
	URL  string                  `arg:"" optional:"" help:"Its address, or - to read that from standard input."`
	Kind *domain.DestinationKind `enum:"webhook,slack,discord,teams,googlechat,mattermost,telegram,ntfy,desktop" help:"One of ${enum}. By default what a well-known address shows, else webhook."`
	sending
}

func (c destinationsAdd) Validate() error {
	if c.URL == "" && (c.Kind == nil || *c.Kind != domain.Desktop) {
		return errors.New("give the destination's address, or --kind desktop")
	}
	return nil
}

func (c destinationsAdd) Run(s *session) error {
	change, err := c.change(s, c.URL)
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
	return report(s, created, func(d wire.Destination) {
		s.destination(d)
		if d.Kind == domain.Desktop {
			s.note("To see its alerts, run: feedme monitor")
		} else {
			s.note("To try it, run: feedme destinations test %s", shellWord(d.Name, d.ID))
		}
	})
}

func (s *session) destination(d wire.Destination) {
	s.field("Name", d.Name)
	s.field("Kind", d.Kind)
	s.field("Host", d.Host)
	s.field("Chat", d.ChatID)
	s.field("Calm", d.Calm)
	if d.Calm {
		s.field("Daily cap", cmp.Or(unless(d.DailyCap, 0), "none"))
	}
	s.field("One tap", d.OneTap)
	s.field("Track opens", d.TrackOpens)
	s.field("Secret", d.Secret)
	if d.Secret != "" {
		s.note("The secret signs each request, and is not shown again.")
	}
	if d.Notice != "" {
		s.note("%s", d.Notice)
	}
}

type oneDestination struct {
	Destination string `arg:"" help:"A name or an id."`
}

type destinationsSet struct {
	oneDestination
	URL string `placeholder:"URL" help:"A new address, or - to read it from standard input."`
	sending
}

func (c destinationsSet) Run(s *session) error {
	change, err := c.change(s, c.URL)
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
	return report(s, d, s.destination)
}

type destinationsTest struct{ oneDestination }

func (c destinationsTest) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	result, err := s.api.TestDestination(s.ctx, d.ID)
	if err != nil {
		return err
	}
	err = report(s, result, func(wire.TestResult) {
		if result.OK {
			s.say("%s took the test message.", d.Name)
		}
	})
	if !result.OK {
		return fmt.Errorf(`%s did not take the test message (%s); to change its address, run "feedme destinations set %s --url URL"`,
			d.Name, answerOf(result.Status, result.Answer), shellWord(d.Name, d.ID))
	}
	return err
}

func answerOf(status int, answer string) string {
	return strings.TrimSpace(unless(status, 0) + " " + cell(answer))
}

type destinationsDeliveries struct {
	oneDestination
	howMany
}

func (c destinationsDeliveries) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	deliveries, err := s.api.Deliveries(s.ctx, d.ID, client.ListOptions{Limit: int(c.Limit)})
	if err != nil {
		return err
	}
	return showTable(s, deliveries, "Nothing has been sent there yet.", "ALERT\tAGE\tSTATE\tTRIES\tANSWER*\tTITLE*", func(d wire.Delivery) []any {
		var last domain.Attempt
		if len(d.Attempts) > 0 {
			last = d.Attempts[len(d.Attempts)-1]
		}
		return []any{d.Alert, age(d.Queued), d.State, d.Tries, answerOf(last.Status, last.Answer), d.Title}
	})
}

type destinationsResend struct {
	oneDestination
	oneAlert
}

func (c destinationsResend) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	items, err := c.find(s)
	if err != nil {
		return err
	}
	if err := s.api.Resend(s.ctx, d.ID, items[0].ID); err != nil {
		return err
	}
	return s.confirm("Sending to %s again: %s", d.Name, items[0].Title)
}

type destinationsResume struct{ oneDestination }

func (c destinationsResume) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	d, err = s.api.Resume(s.ctx, d.ID)
	if err != nil {
		return err
	}
	return report(s, d, func(d wire.Destination) { s.say("Resumed %s.", d.Name) })
}

type destinationsSecret struct{ oneDestination }

func (c destinationsSecret) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	d, err = s.api.ReplaceSecret(s.ctx, d.ID)
	if err != nil {
		return err
	}
	return report(s, d, func(d wire.Destination) {
		s.say("The links sent to %s no longer work.", d.Name)
		s.field("Secret", d.Secret)
	})
}

type destinationsRemove struct {
	Destinations []string `arg:"" name:"destination" help:"A name or an id."`
}

func (c destinationsRemove) Run(s *session) error { return destinations.remove(s, c.Destinations...) }
