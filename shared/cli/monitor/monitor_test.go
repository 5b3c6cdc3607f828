package monitor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/godbus/dbus/v5"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

var errAway = errors.New("connection refused")

func alert(id string) wire.Message {
	return wire.Message{ID: "m" + id, Type: wire.TypeDelivered, Items: []wire.MessageItem{
		{AlertID: id, Title: "Title " + id, URL: "https://example.org/" + id, Up: "up", Down: "down"},
	}}
}

// desk plays the server, the browser and the terminal's display.
type desk struct {
	mu            sync.Mutex
	mailbox       []wire.Message
	down, ackDown error
	noBrowser     error
	heard, opened []string
	screen        strings.Builder

	keyboard *io.PipeWriter
	done     chan error
}

func (d *desk) with(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
}

func (d *desk) Write(p []byte) (n int, err error) {
	d.with(func() { n, err = d.screen.Write(p) })
	return n, err
}

func (d *desk) Messages(context.Context) (page []wire.Message, err error) {
	d.with(func() { page, err = slices.Clone(d.mailbox), d.down })
	return page, err
}

func (d *desk) Acknowledge(_ context.Context, id string) (err error) {
	d.with(func() {
		if err = d.ackDown; err == nil {
			d.mailbox = slices.DeleteFunc(d.mailbox, func(m wire.Message) bool { return m.ID == id })
		}
	})
	return err
}

func (d *desk) hear(what string) (err error) {
	d.with(func() {
		if err = d.down; err == nil {
			d.heard = append(d.heard, what)
		}
	})
	return err
}

func (d *desk) Rate(_ context.Context, id string, rating int) error {
	return d.hear(fmt.Sprintf("%s%+d", id, rating))
}

func (d *desk) Opened(_ context.Context, id string) error { return d.hear(id + " opened") }

func (d *desk) start(t *testing.T) {
	keys, keyboard := io.Pipe()
	d.keyboard, d.done = keyboard, make(chan error, 1)
	t.Cleanup(func() { keyboard.Close() })
	browse := func(link string) error {
		d.with(func() { d.opened = append(d.opened, link) })
		return d.noBrowser
	}
	go func() {
		d.done <- Monitor{d, NewTerminal(keys, d), browse, "https://example.org/history", time.Second}.Run(t.Context())
	}()
	synctest.Wait()
}

func (d *desk) press(keys string) {
	_, _ = io.WriteString(d.keyboard, keys)
	synctest.Wait()
}

// after makes a change and lets a few polls pass on the test's clock.
func (d *desk) after(change func()) {
	d.with(change)
	time.Sleep(3500 * time.Millisecond)
	synctest.Wait()
}

func (d *desk) quit(t *testing.T, heard ...string) string {
	t.Helper()
	d.press("q")
	if err := <-d.done; err != nil || !slices.Equal(d.heard, heard) {
		t.Errorf("ended with %v; the server heard %q, want %q", err, d.heard, heard)
	}
	return d.screen.String()
}

func TestKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{alert("a"), alert("b"), alert("c")}}
		d.start(t)
		d.press("\x1b[D")
		d.press("unod")
		d.press("u") // nothing is left to rate
		d.after(func() { d.mailbox = []wire.Message{alert("d"), alert("e")} })
		d.press("pUld")
		d.quit(t, "a+1", "c opened", "c-1", "c+1", "e-1")
		if len(d.mailbox) > 0 || !slices.Equal(d.opened, []string{"https://example.org/c"}) {
			t.Errorf("%d messages left, opened %q", len(d.mailbox), d.opened)
		}
	})
}

func TestOutageLosesAndRepeatsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{alert("a"), alert("b")}, ackDown: errAway}
		d.start(t)
		d.after(func() {})
		d.after(func() { d.down = errAway })
		d.press("upd")
		d.after(func() { d.down, d.ackDown = nil, nil })
		screen := d.quit(t, "a+1", "a-1")
		for _, once := range []string{"https://example.org/a", "https://example.org/b", "connection refused", "Working again"} {
			if n := strings.Count(screen, once); n != 1 {
				t.Errorf("%q is shown %d times", once, n)
			}
		}
	})
}

func TestUnsavedRatingsAreReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{alert("a"), alert("b")}}
		d.start(t)
		d.after(func() { d.down = errAway })
		d.press("ud")
		if screen := d.quit(t); !strings.Contains(screen, "not saved (2)") {
			t.Error(screen)
		}
	})
}

func TestALinkThatCannotBeOpenedIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{alert("a")}, noBrowser: errors.New("no xdg-open")}
		d.start(t)
		d.press("o")
		if screen := d.quit(t, "a opened"); !strings.Contains(screen, "Could not open https://example.org/a: no xdg-open") {
			t.Error(screen)
		}
	})
}

func TestARefusalEndsTheMonitor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{down: domain.ErrUnauthorized.Errorf("sign in again")}
		d.start(t)
		if err := <-d.done; !errors.Is(err, domain.ErrUnauthorized) {
			t.Errorf("got %v", err)
		}
	})
}

func TestOutsideTextStaysText(t *testing.T) {
	m := alert("a")
	m.Items[0].Title, m.Items[0].Summary, m.Items[0].URL = "\x1b[2Jtitle", "<b>R&D</b>\a", "file:///tmp/notes"
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{m}}
		d.start(t)
		d.press("o")
		if screen := strings.ReplaceAll(d.quit(t), clearLine, ""); strings.ContainsAny(screen, "\x1b\a") || len(d.opened) > 0 {
			t.Errorf("opened %q, showed %q", d.opened, screen)
		}
	})
	for markup, want := range map[bool]string{true: "&lt;b&gt;R&amp;D&lt;/b&gt;", false: "<b>R&D</b>"} {
		if item, body := bubbleOf(m, markup); body != want || slices.Contains(actionsOf(item), clicked) {
			t.Errorf("body %q, actions %q", body, actionsOf(item))
		}
	}
}

func TestRollUp(t *testing.T) {
	m := wire.Message{ID: "m", Type: wire.TypeRolledUp, Heading: "27 alerts", More: 20, MoreURL: "https://example.org/all"}
	for _, id := range "abcdefg" {
		m.Items = append(m.Items, alert(string(id)).Items...)
	}
	if item, body := bubbleOf(m, true); item.URL != m.MoreURL || canRate(item) || !strings.HasSuffix(body, "• Title e\nand 22 more") {
		t.Errorf("got %+v, %q", item, body)
	}
	synctest.Test(t, func(t *testing.T) {
		d := &desk{mailbox: []wire.Message{m}}
		d.start(t)
		d.press("ndlou")
		if d.quit(t, "b-1"); !slices.Equal(d.opened, []string{m.MoreURL}) {
			t.Errorf("opened %q", d.opened)
		}
	})
}

func TestWhatGatheredIsShownAsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{ackDown: errAway}
		for _, id := range "abcdefghijkl" {
			d.mailbox = append(d.mailbox, alert(string(id)))
		}
		d.start(t)
		d.after(func() { d.ackDown = nil })
		d.press("u")
		if screen := d.quit(t, "l+1"); strings.Count(screen, "12 alerts while you were away") != 1 || len(d.mailbox) > 0 {
			t.Errorf("%d messages left after %s", len(d.mailbox), screen)
		}
	})
}

func TestOnlyOurBubblesActionsCount(t *testing.T) {
	b := &Bubbles{shown: []bubble{{id: 7, item: alert("a").Items[0]}}}
	invoked := daemonName + ".ActionInvoked"
	for i, c := range []struct {
		name string
		body []any
		want Action
	}{
		{invoked, []any{uint32(7), "down"}, Down},
		{invoked, []any{uint32(7), "default"}, Open},
		{invoked, []any{uint32(7), "snooze"}, ""},
		{invoked, []any{uint32(8), "up"}, ""},
		{daemonName + ".NotificationClosed", []any{uint32(7), uint32(2)}, ""},
		{"org.freedesktop.DBus.NameOwnerChanged", []any{daemonName, ":1.1", ""}, ""},
		{invoked, []any{uint32(7), "up"}, ""},
	} {
		if action, item, ok := b.read(&dbus.Signal{Name: c.name, Body: c.body}); ok != (c.want != "") || ok && (action != c.want || item.AlertID != "a") {
			t.Errorf("signal %d: got %q, %v", i, action, ok)
		}
	}
}
