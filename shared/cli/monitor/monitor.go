// Package monitor is the desktop monitor: it collects a destination's messages from the server,
// shows them, and reports what the user does with them. It only ever calls out, so it needs no address.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Server is the API, for one desktop destination. Every call is safe to repeat. An error that
// is not a domain.Refusal is taken to be temporary.
type Server interface {
	// Messages returns the oldest messages that are not acknowledged, oldest first.
	Messages(ctx context.Context) ([]wire.Message, error)
	Acknowledge(ctx context.Context, messageID string) error
	Rate(ctx context.Context, alertID string, rating int) error
	Opened(ctx context.Context, alertID string) error
}

// Screen is where messages are shown.
type Screen interface {
	// Show may wait, to pace itself. If it fails, the message is offered again later.
	Show(ctx context.Context, m wire.Message) error
	// Listen calls choose for each thing that the user does, until ctx ends or the user quits.
	Listen(ctx context.Context, choose func(Action, wire.MessageItem)) error
	// Say tells the user about the monitor itself.
	Say(line string)
}

// Action is what a user can do with an alert. Dismissing it is none.
type Action string

// The actions.
const (
	Up   Action = "up"
	Down Action = "down"
	Open Action = "open"
)

// Monitor joins a Server to a Screen.
type Monitor struct {
	Server Server
	Screen Screen
	// Browse opens an http(s) link.
	Browse func(link string) error
	// History is the page that has all the user's alerts.
	History string
	// Every is the time between polls, and between tries while the server is away.
	Every time.Duration
}

// choice is an action that the server has yet to hear of.
type choice struct {
	action  Action
	alertID string
}

const (
	maxUnreported = 1000
	// More than crowd waiting messages are shown as one.
	crowd = 10
	// lastChance is how long a monitor that is ending tries to report what is left.
	lastChance = 3 * time.Second
)

var errQuit = errors.New("the user quit")

// Run returns nil when ctx ends or the user quits, and an error when the server refuses the
// token or has no such destination.
func (m Monitor) Run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	choices := make(chan choice, maxUnreported)
	group.Go(func() error { return m.collect(running) })
	group.Go(func() error {
		defer close(choices)
		choose := func(action Action, item wire.MessageItem) { m.choose(action, item, choices) }
		if err := m.Screen.Listen(running, choose); err != nil {
			return err
		}
		return errQuit
	})
	m.report(running, choices)
	if err := group.Wait(); !errors.Is(err, errQuit) && ctx.Err() == nil {
		return err
	}
	return nil
}

// collect shows each message and then acknowledges it, so that stopping loses none.
func (m Monitor) collect(ctx context.Context) error {
	unacknowledged := map[string]bool{}
	failing := false
	for {
		shown, err := m.showWaiting(ctx, unacknowledged)
		_, refused := domain.RefusalOf(err)
		switch {
		case ctx.Err() != nil:
			return nil
		case refused:
			return err
		case err != nil && !failing:
			m.Screen.Say(fmt.Sprintf("%v. Trying again every %v; alerts wait on the server.", err, m.Every))
		case err == nil && failing:
			m.Screen.Say("Working again.")
		}
		failing = err != nil
		if failing || shown == 0 {
			pause(ctx, m.Every)
		}
	}
}

// showWaiting returns how many messages it showed. unacknowledged keeps those whose acknowledgement
// failed from being shown again.
func (m Monitor) showWaiting(ctx context.Context, unacknowledged map[string]bool) (shown int, err error) {
	acknowledge := func() error {
		for id := range unacknowledged {
			if err := m.Server.Acknowledge(ctx, id); err != nil {
				return err
			}
			delete(unacknowledged, id)
		}
		return nil
	}
	if err := acknowledge(); err != nil {
		return 0, err
	}
	messages, err := m.Server.Messages(ctx)
	if err != nil {
		return 0, err
	}
	together := 1
	if len(messages) > crowd {
		together = len(messages)
	}
	for group := range slices.Chunk(messages, together) {
		if err := m.Screen.Show(ctx, m.join(group)); err != nil {
			return shown, err
		}
		for _, message := range group {
			unacknowledged[message.ID] = true
		}
		shown += len(group)
		if err := acknowledge(); err != nil {
			return shown, err
		}
	}
	return shown, nil
}

// join makes one roll-up, latest first, of the messages that gathered while the monitor was off.
func (m Monitor) join(messages []wire.Message) wire.Message {
	if len(messages) == 1 {
		return messages[0]
	}
	all := wire.Message{Type: wire.TypeRolledUp, MoreURL: m.History}
	for _, message := range slices.Backward(messages) {
		// A check-in is left out: a thumb on one of its alerts would answer for others that the crowd has hidden.
		kept := slices.DeleteFunc(slices.Clone(message.Items), func(item wire.MessageItem) bool { return item.Held })
		all.Items = append(all.Items, kept...)
		all.More += message.More
	}
	all.Heading = fmt.Sprintf("%d alerts while you were away", len(all.Items)+all.More)
	return all
}

func (m Monitor) choose(action Action, item wire.MessageItem, choices chan<- choice) {
	if action == Open {
		if !canOpen(item) {
			return
		}
		go func() { // some openers return only when the browser does
			if err := m.Browse(item.URL); err != nil {
				m.Screen.Say(fmt.Sprintf("Could not open %s: %v", item.URL, err))
			}
		}()
	}
	if canRate(item) {
		select {
		case choices <- choice{action, item.AlertID}:
		default:
			m.Screen.Say("That was not saved: too many ratings are waiting for the server.")
		}
	}
}

// report sends the choices in order, until the channel closes.
func (m Monitor) report(running context.Context, choices <-chan choice) {
	sending, cancel := context.WithCancel(context.WithoutCancel(running))
	defer cancel()
	context.AfterFunc(running, func() {
		pause(sending, lastChance)
		cancel()
	})
	lost := 0
	for c := range choices {
		err := m.send(sending, c)
		for isTemporary(err) && running.Err() == nil {
			pause(running, m.Every)
			err = m.send(sending, c)
		}
		if isTemporary(err) {
			lost++
		} else if err != nil {
			m.Screen.Say(fmt.Sprintf("That was not saved: %v", err))
		}
	}
	if lost > 0 {
		m.Screen.Say(fmt.Sprintf("The server is away, so your last ratings were not saved (%d). "+
			"You can give them again in the history.", lost))
	}
}

func (m Monitor) send(ctx context.Context, c choice) error {
	switch c.action {
	case Up:
		return m.Server.Rate(ctx, c.alertID, 1)
	case Down:
		return m.Server.Rate(ctx, c.alertID, -1)
	default:
		return m.Server.Opened(ctx, c.alertID)
	}
}

func isTemporary(err error) bool {
	_, refused := domain.RefusalOf(err)
	return err != nil && !refused
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// canOpen is true of web links only, since a desktop's opener would also run files and other apps.
func canOpen(item wire.MessageItem) bool {
	u, err := url.Parse(item.URL)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// canRate is false of a test message, a notice and a roll-up as a whole.
func canRate(item wire.MessageItem) bool { return item.AlertID != "" && item.Up != "" }

// whole stands for a roll-up or digest as a whole: opening it leads to the page with all its alerts.
func whole(m wire.Message) wire.MessageItem {
	return wire.MessageItem{Title: m.Heading, URL: m.MoreURL}
}
