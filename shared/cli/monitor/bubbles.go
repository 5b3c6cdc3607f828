package monitor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

const (
	daemonName = "org.freedesktop.Notifications"
	daemonPath = "/org/freedesktop/Notifications"
	// clicked is the action of a click on the bubble itself.
	clicked = "default"

	callTimeout = 10 * time.Second
	// bubbleGap keeps what gathered while the monitor was off from covering the screen at once.
	bubbleGap = 2 * time.Second
	// remembered is how many of the latest alerts can still be answered.
	remembered = 500
)

// Bubbles shows messages as freedesktop notifications.
type Bubbles struct {
	bus     *dbus.Conn
	signals chan *dbus.Signal
	markup  bool
	log     io.Writer
	next    time.Time

	mu    sync.Mutex
	shown []bubble
}

type bubble struct {
	id      uint32
	item    wire.MessageItem
	noneURL string
}

// noneOfThese is the key of the action that opens a check-in's link for that answer.
const noneOfThese = "none"

// NewBubbles fails unless a notification daemon on the bus can show actions. Say writes to log.
func NewBubbles(ctx context.Context, bus *dbus.Conn, log io.Writer) (*Bubbles, error) {
	b := &Bubbles{bus: bus, signals: make(chan *dbus.Signal, 16), log: log}
	var capabilities []string
	if err := b.call(ctx, "GetCapabilities").Store(&capabilities); err != nil {
		return nil, fmt.Errorf("no notification daemon answers: %w", err)
	}
	if !slices.Contains(capabilities, "actions") {
		return nil, errors.New("the notification daemon cannot show buttons")
	}
	b.markup = slices.Contains(capabilities, "body-markup")
	bus.Signal(b.signals)
	return b, errors.Join(
		bus.AddMatchSignalContext(ctx,
			dbus.WithMatchSender(daemonName), dbus.WithMatchInterface(daemonName), dbus.WithMatchMember("ActionInvoked")),
		bus.AddMatchSignalContext(ctx, dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, daemonName)),
	)
}

func (b *Bubbles) call(ctx context.Context, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return b.bus.Object(daemonName, daemonPath).CallWithContext(ctx, daemonName+"."+method, 0, args...)
}

// Show implements Screen. A roll-up or digest is one bubble.
func (b *Bubbles) Show(ctx context.Context, m wire.Message) error {
	pause(ctx, time.Until(b.next))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	b.next = time.Now().Add(bubbleGap)
	item, body := bubbleOf(m, b.markup)
	const (
		icon         = "application-rss+xml"
		replacesNone = uint32(0)
		usualTimeout = int32(-1)
	)
	title := text.Shorten(text.Line(item.Title), 200)
	hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(urgencyOf(m))}
	actions := actionsOf(item)
	if m.Type == wire.TypeCheckIn { // a digest's bubble has no room to show its check-in
		actions = append(actions, noneOfThese, "👎 None of these")
	}
	var id uint32
	call := b.call(ctx, "Notify", "FeedMe", replacesNone, icon, title, body, actions, hints, usualTimeout)
	err := call.Store(&id)
	if err != nil {
		return fmt.Errorf("the notification daemon failed: %w", err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shown = append(b.shown[max(0, len(b.shown)+1-remembered):], bubble{id, item, m.NoneURL})
	return nil
}

// The urgencies of the Desktop Notifications Specification. A critical bubble stays until it is dismissed.
const (
	lowUrgency byte = iota
	normalUrgency
	criticalUrgency
)

// urgencyOf returns the urgency of a message's most urgent alert.
func urgencyOf(m wire.Message) byte {
	urgency := lowUrgency
	for _, item := range m.Items {
		if item.Priority == domain.Critical {
			return criticalUrgency
		}
		if item.Priority != domain.Low && !item.Held {
			urgency = normalUrgency
		}
	}
	return urgency
}

var escapeMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// bubbleOf returns what a bubble's actions apply to, and its body. Only a body can hold markup.
func bubbleOf(m wire.Message, markup bool) (wire.MessageItem, string) {
	item, single := m.Single()
	lines := details(item)
	if !single {
		const listed = 5
		item = whole(m)
		for i, each := range m.Items {
			if i < listed || each.Priority == domain.Critical {
				lines = append(lines, "• "+text.Shorten(label(each), 80))
			}
		}
		more := m.More + len(m.Items) - len(lines)
		if more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
	}
	body := strings.Join(lines, "\n")
	if markup {
		body = escapeMarkup(body)
	}
	return item, body
}

// label is an alert's title in a list.
func label(item wire.MessageItem) string {
	if item.Held {
		return "(held) " + text.Line(item.Title)
	}
	return text.Line(item.Title)
}

// details are the lines under an alert's title.
func details(item wire.MessageItem) []string {
	summary := text.Shorten(text.Line(item.Summary), 200)
	origin := strings.Trim(text.Line(item.Source+" · "+item.Reason), " ·")
	lines := []string{summary, origin}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// actionsOf lists keys and labels in turn.
func actionsOf(item wire.MessageItem) []string {
	actions := []string{}
	if canRate(item) {
		actions = append(actions, string(Up), "👍 More", string(Down), "👎 Less")
	}
	if canOpen(item) {
		actions = append(actions, string(Open), "Open", clicked, "Open")
	}
	return actions
}

// Listen implements Screen.
func (b *Bubbles) Listen(ctx context.Context, choose func(Action, wire.MessageItem)) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case signal, ok := <-b.signals:
			if !ok {
				return errors.New("the desktop session has ended")
			}
			if action, item, ok := b.read(signal); ok {
				choose(action, item)
			}
		}
	}
}

// read picks out an action on one of our bubbles. The daemon tells everyone of every program's.
func (b *Bubbles) read(signal *dbus.Signal) (Action, wire.MessageItem, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if daemonLeft(signal) {
		b.shown = nil // the next daemon will give the same ids to other bubbles
	}
	var id uint32
	var key string
	if signal.Name != daemonName+".ActionInvoked" || dbus.Store(signal.Body, &id, &key) != nil {
		return "", wire.MessageItem{}, false
	}
	action := Action(key)
	if key == clicked {
		action = Open
	}
	for _, shown := range slices.Backward(b.shown) {
		if shown.id == id && key == noneOfThese {
			return Open, wire.MessageItem{URL: shown.noneURL}, true
		}
		if shown.id == id {
			return action, shown.item, action == Up || action == Down || action == Open
		}
	}
	return "", wire.MessageItem{}, false
}

func daemonLeft(signal *dbus.Signal) bool {
	if signal.Name != "org.freedesktop.DBus.NameOwnerChanged" {
		return false
	}
	var name, oldOwner, newOwner string
	err := dbus.Store(signal.Body, &name, &oldOwner, &newOwner)
	return err == nil && oldOwner != ""
}

// Say implements Screen.
func (b *Bubbles) Say(line string) { fmt.Fprintln(b.log, text.Line(line)) }
