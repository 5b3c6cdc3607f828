package web

import (
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// kinds has the label of each kind of destination.
var kinds = func() []choice {
	var all []choice
	for _, kind := range notify.Kinds() {
		all = append(all, choice{Value: string(kind.Name), Label: kind.Label})
	}
	return all
}()

// Kinds returns the kinds of destination that the form to add one offers.
func (v *visit) Kinds() []notify.Kind { return notify.Kinds() }

// SlackRequestURL is where a Slack app is to send the presses of its buttons.
func (v *visit) SlackRequestURL() string { return v.config.BaseURL + notify.SlackActionsPath }

// CanMail reports whether the operator has set up e-mail.
func (v *visit) CanMail() bool { return v.svc.Destinations.CanMail() }

func (v *visit) destinationsPage() error {
	destinations, err := v.svc.Destinations.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	return v.render("destinations", "Destinations", destinations)
}

func (v *visit) addDestination() error {
	destination, err := v.createDestination()
	if err != nil {
		return err
	}
	return v.testAndShow(destination, "")
}

// createDestination reads only the fields that the form shows for the chosen kind, whatever the others hold.
func (v *visit) createDestination() (wire.Destination, error) {
	request := wire.NewDestination{Kind: domain.DestinationKind(v.field("kind"))}
	request.Name = v.filled("name")
	request.ChatID = v.filled("chat_id")
	request.RoutedOnly = new(v.checked("routed_only"))
	if !notify.Collected(request.Kind) {
		request.URL = v.filled("address")
		if request.URL == nil {
			return wire.Destination{}, domain.ErrInvalid.Errorf("give the address that messages should be sent to")
		}
	}
	if request.Kind == domain.Slack {
		request.SigningSecret = v.filled("signing_secret")
	}
	if request.Kind == domain.Custom {
		headers, err := v.typedHeaders()
		if err != nil {
			return wire.Destination{}, err
		}
		request.Headers = headers
		request.Body = v.filled("body")
	}
	destination, err := v.svc.Destinations.Create(v.ctx, v.User, request)
	if err != nil {
		return destination, err
	}
	return destination, v.identify() // the user's record has changed
}

// testedDestination is a destination with what a form has left to show once: its secret, or its answer to a test.
type testedDestination struct {
	wire.Destination
	Result *wire.TestResult
}

// TestFailed reports whether a test was just sent and did not get through.
func (t testedDestination) TestFailed() bool { return t.Result != nil && !t.Result.OK }

// test sends a test message or, to an e-mail address that may not get one yet, the mail that confirms it.
func (v *visit) test(destination wire.Destination) (testedDestination, error) {
	if destination.Confirmation != nil { // it has just been sent
		return testedDestination{Destination: destination, Result: destination.Confirmation}, nil
	}
	send := v.svc.Destinations.Test
	if destination.Blocked() {
		send = v.svc.Destinations.SendConfirmation
	}
	result, err := send(v.ctx, v.User, destination.ID)
	if errors.Is(err, domain.ErrInvalid) { // too many confirming mails, which must not pass for a refusal of the form
		return testedDestination{Destination: destination, Result: &wire.TestResult{Problem: err.Error()}}, nil
	}
	return testedDestination{Destination: destination, Result: &result}, err
}

// testAndShow sends a test, and leads to the destination's page with the answer.
func (v *visit) testAndShow(destination wire.Destination, news string) error {
	tested, err := v.test(destination)
	if err != nil {
		return err
	}
	return v.doneWith("destinations/"+destination.ID, news, tested)
}

type destinationView struct {
	testedDestination
	Traits     notify.Kind
	Switches   []switchView
	Deliveries wire.Page[wire.Delivery]
}

// ShowsFailed reports whether any delivery on the page was given up.
func (d destinationView) ShowsFailed() bool {
	return slices.ContainsFunc(d.Deliveries.Items, func(item wire.Delivery) bool { return item.State == domain.Failed })
}

func (v *visit) destinationPage() error {
	destination, err := v.svc.Destinations.Get(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	view := destinationView{Traits: notify.KindOf(destination.Kind), Switches: switchesOf(destination)}
	view.Destination = destination
	if tested := resultOf[testedDestination](v); tested != nil && tested.ID == destination.ID {
		view.Result = tested.Result
		view.Secret = tested.Secret
		view.FeedURL = tested.FeedURL
		view.Notice = tested.Notice
	}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	paging := wire.Paging{Limit: 10, Cursor: cursor}
	view.Deliveries, err = v.svc.Destinations.Deliveries(v.ctx, v.User, destination.ID, paging)
	if err != nil {
		return err
	}
	return v.render("destination", destination.Name, view)
}

func (v *visit) testDestination() error {
	destination, err := v.svc.Destinations.Get(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.testAndShow(destination, "")
}

func (v *visit) replaceSecret() error {
	destination, err := v.svc.Destinations.ReplaceSecret(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	const news = "The links in earlier messages no longer work."
	return v.doneWith("destinations/"+v.id(), news, testedDestination{Destination: destination})
}

func (v *visit) resume() error {
	if _, err := v.svc.Destinations.Resume(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("destinations/"+v.id(), "Resumed. What was waiting is being tried now.")
}

func (v *visit) resend() error {
	if v.checked("failed") {
		if err := v.svc.Destinations.ResendFailed(v.ctx, v.User, v.id()); err != nil {
			return err
		}
		return v.done("destinations/"+v.id(), "All that failed is on its way again.")
	}
	if domain.Arrival(v.field("alert")).IsZero() {
		return domain.ErrNotFound
	}
	if err := v.svc.Destinations.Resend(v.ctx, v.User, v.id(), v.field("alert")); err != nil {
		return err
	}
	return v.done("destinations/"+v.id(), "It is on its way again.")
}

func (v *visit) deleteDestination() error {
	if err := v.svc.Destinations.Delete(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done(v.Guide()+"destinations", "The destination is deleted.")
}
