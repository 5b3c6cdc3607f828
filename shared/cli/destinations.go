package cli

import (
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
	Add           destinationsAdd        `cmd:"" help:"Add a chat, an e-mail address, a feed, a webhook or your desktop."`
	Set           destinationsSet        `cmd:"" help:"Change a destination."`
	Test          destinationsTest       `cmd:"" help:"Send a test message, and show the answer."`
	Confirm       destinationsConfirm    `cmd:"" help:"Mail the link that confirms an e-mail address again."`
	Deliveries    destinationsDeliveries `cmd:"" help:"List what was sent or waits to be."`
	Resend        destinationsResend     `cmd:"" help:"Send a delivery again, or all that were given up."`
	Resume        destinationsResume     `cmd:"" help:"End a pause, and send what has waited."`
	ReplaceSecret destinationsSecret     `cmd:"" help:"Revoke the links sent there, and replace a webhook's secret or a feed's address."`
	Remove        destinationsRemove     `cmd:"" help:"Delete destinations, with what waits for them."`
}

func (destinationsCommand) Help() string {
	return `Most chat addresses are secrets. Give - for one to type or pipe it, and keep it out of your shell's history.

Examples:

  feedme destinations add https://ntfy.sh/a-topic-of-yours --name phone
  feedme destinations add ada@example.org --daily-cap 10
  feedme destinations add - --kind mattermost --name team --mention @here
  feedme destinations add - --chat-id=-1001234567890
  feedme destinations add https://gotify.example.org/message --body '{"title": title, "message": text}'
  feedme destinations add - --name pager --routed-only
  feedme destinations add --kind feed --name papers
  feedme destinations add --kind desktop
  feedme destinations test phone
  feedme destinations set phone --daily-cap 20
  feedme destinations deliveries phone`
}

type destinationsList struct{}

func (destinationsList) Run(s *session) error {
	const none = `You have no destinations. Add one with "feedme destinations add ADDRESS".`
	const columns = "ID\tNAME*\tKIND\tHOST*\tDAILY CAP\tSTATE\tERROR*"
	return destinations.table(s, none, columns, func(d wire.Destination) []any {
		return []any{d.ID, d.Name, d.Kind, d.Host, unless(d.DailyCap, 0), d.State, d.Error}
	})
}

type oneDestination struct {
	Destination string `arg:"" help:"A name or an id."`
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
		return fmt.Errorf(`%s did not take the test message: %s. %s To change its address, run `+
			`"feedme destinations set %s --url URL"`,
			d.Name, cell(result.Problem), result.Advice, shellWord(d.Name, d.ID))
	}
	return err
}

type destinationsConfirm struct{ oneDestination }

func (c destinationsConfirm) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	result, err := s.api.SendConfirmation(s.ctx, d.ID)
	if err != nil {
		return err
	}
	if !result.OK {
		return fmt.Errorf("the confirming mail did not go: %s. %s", cell(result.Problem), result.Advice)
	}
	return s.confirm("A link to confirm %s is on its way there.", d.Host)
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
	const columns = "ALERT\tAGE\tSTATE\tTRIES\tANSWER*\tTITLE*"
	return showTable(s, deliveries, "Nothing has been sent there yet.", columns, func(d wire.Delivery) []any {
		var last domain.Attempt
		if len(d.Attempts) > 0 {
			last = d.Attempts[len(d.Attempts)-1]
		}
		return []any{d.Alert, age(d.Queued), d.State, d.Tries, answerOf(last.Status, last.Answer), d.Title}
	})
}

type destinationsResend struct {
	oneDestination
	Alert string `arg:"" help:"An alert's id, its link, \"last\" for the latest, or \"failed\" for all that were given up."`
}

func (c destinationsResend) Run(s *session) error {
	d, err := destinations.find(s, c.Destination)
	if err != nil {
		return err
	}
	if c.Alert == "failed" {
		if err := s.api.ResendFailed(s.ctx, d.ID); err != nil {
			return err
		}
		return s.confirm("Sending to %s again whatever was given up.", d.Name)
	}
	items, err := oneAlert{Alert: c.Alert}.find(s)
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
		s.destinationSecrets(d)
	})
}

type destinationsRemove struct {
	Destinations []string `arg:"" name:"destination" help:"A name or an id."`
}

func (c destinationsRemove) Run(s *session) error { return destinations.remove(s, c.Destinations...) }
