package web

import (
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// kinds has, for each kind of destination, where its address comes from.
var kinds = []choice{
	{string(domain.Ntfy), "ntfy", "The quickest way to your phone, with no account. Make up a topic that nobody would guess, subscribe to it in the ntfy app, and enter https://ntfy.sh/your-topic."},
	{string(domain.Slack), "Slack", "Turn on Incoming Webhooks in a Slack app, add one to a channel, and copy its URL."},
	{string(domain.Discord), "Discord", "In the channel’s settings, open Integrations, add a webhook, and copy its URL."},
	{string(domain.Teams), "Microsoft Teams", "In the channel’s Workflows, add one that posts webhook alerts to the channel, and copy its URL."},
	{string(domain.GoogleChat), "Google Chat", "In the space’s apps and integrations, add a webhook, and copy its whole URL."},
	{string(domain.Mattermost), "Mattermost", "Under Integrations, add an incoming webhook, and copy its URL."},
	{string(domain.Telegram), "Telegram", "Make a bot with @BotFather and enter https://api.telegram.org/botTOKEN/sendMessage, with its token for TOKEN. Give the chat’s id too."},
	{string(domain.Webhook), "Webhook", "Your own program gets a signed JSON POST for each alert."},
	{string(domain.Desktop), "Desktop", "Needs no address. Run feedme monitor on your computer, and alerts appear as notifications."},
}

func (v *visit) destinationsPage() error {
	destinations, err := v.svc.Destinations(v.ctx, v.User)
	if err != nil {
		return err
	}
	return v.render("destinations", "Destinations", destinations)
}

func (v *visit) createDestination() (wire.Destination, error) {
	request := wire.NewDestination{Kind: domain.DestinationKind(v.field("kind"))}
	request.Name, request.ChatID = v.filled("name"), v.filled("chat_id")
	if request.Kind != domain.Desktop { // whose address field is hidden, whatever it holds
		if request.URL = v.filled("address"); request.URL == nil {
			return wire.Destination{}, domain.ErrInvalid.Errorf("give the address that messages should be sent to")
		}
	}
	destination, err := v.svc.CreateDestination(v.ctx, v.User, request)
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

func (v *visit) test(destination wire.Destination) (testedDestination, error) {
	result, err := v.svc.TestDestination(v.ctx, v.User, destination.ID)
	return testedDestination{Destination: destination, Result: &result}, err
}

type destinationView struct {
	testedDestination
	Deliveries wire.Page[wire.Delivery]
}

func (v *visit) destinationPage() error {
	destination, err := v.svc.Destination(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	var view destinationView
	view.Destination = destination
	if tested := resultOf[testedDestination](v); tested != nil && tested.ID == destination.ID {
		view.Result = tested.Result
		view.Secret = tested.Secret
		view.Notice = tested.Notice
	}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	view.Deliveries, err = v.svc.Deliveries(v.ctx, v.User, destination.ID, wire.Paging{Limit: 10, Cursor: cursor})
	if err != nil {
		return err
	}
	return v.render("destination", destination.Name, view)
}

// testAndShow sends a test, and leads to the destination's page with the answer.
func (v *visit) testAndShow(destination wire.Destination) error {
	tested, err := v.test(destination)
	if err != nil {
		return err
	}
	return v.doneWith("destinations/"+destination.ID, "", tested)
}

func (v *visit) addDestination() error {
	destination, err := v.createDestination()
	if err != nil {
		return err
	}
	return v.testAndShow(destination)
}

func (v *visit) testDestination() error {
	destination, err := v.svc.Destination(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.testAndShow(destination)
}

func (v *visit) replaceSecret() error {
	destination, err := v.svc.ReplaceSecret(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	const news = "The links in earlier messages no longer work."
	return v.doneWith("destinations/"+v.id(), news, testedDestination{Destination: destination})
}

func (v *visit) saveDestination() error {
	dailyCap, err := v.number("daily_cap", "the daily cap")
	if err != nil {
		return err
	}
	change := wire.DestinationChange{
		Name:       v.edited("name"),
		URL:        v.filled("address"),
		ChatID:     v.edited("chat_id"),
		DailyCap:   ifChanged(v, "daily_cap", dailyCap),
		OneTap:     ifChanged(v, "one_tap", v.checked("one_tap")),
		TrackOpens: ifChanged(v, "track_opens", v.checked("track_opens")),
		Calm:       ifChanged(v, "calm", v.checked("calm")),
	}
	if _, err := v.svc.ChangeDestination(v.ctx, v.User, v.id(), change); err != nil {
		return err
	}
	return v.done("destinations/"+v.id(), "Saved.")
}

func (v *visit) resume() error {
	if _, err := v.svc.Resume(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("destinations/"+v.id(), "Resumed. What was waiting is on its way.")
}

func (v *visit) resend() error {
	if domain.Arrival(v.field("alert")).IsZero() {
		return domain.ErrNotFound
	}
	if err := v.svc.Resend(v.ctx, v.User, v.id(), v.field("alert")); err != nil {
		return err
	}
	return v.done("destinations/"+v.id(), "It is on its way again.")
}

func (v *visit) deleteDestination() error {
	if err := v.svc.DeleteDestination(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done(v.Guide()+"destinations", "The destination is deleted.")
}
