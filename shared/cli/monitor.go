package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/pkg/browser"
	"golang.org/x/term"

	"feedme/shared/cli/monitor"
)

type monitorCommand struct {
	asUser
	Name     string        `default:"desktop" help:"The desktop destination to collect from. It is made if you have none of this name."`
	Terminal bool          `help:"Show alerts in the terminal, even where the desktop has notifications."`
	Every    time.Duration `default:"5s" help:"How often to ask the server for alerts."`
}

func (c monitorCommand) Run(ctx context.Context, con *console) error {
	if c.Every < time.Second {
		return errors.New("--every must be at least 1s")
	}
	api, err := c.client()
	if err != nil {
		return err
	}
	// The screen comes first, so that a monitor that cannot show anything makes no destination.
	screen, hint, closeScreen, err := c.screen(ctx, con)
	if err != nil {
		return err
	}
	defer closeScreen()
	server := &monitor.Mailbox{API: api, Name: strings.TrimSpace(c.Name), Say: screen.Say}
	screen.Say("Watching " + api.BaseURL + ". " + hint)

	history := api.BaseURL + "/"
	if api.As != "" {
		history += "as/" + url.PathEscape(api.As) + "/"
	}
	browser.Stdout = io.Discard
	browser.Stderr = io.Discard
	m := monitor.Monitor{Server: server, Screen: screen, Browse: browser.OpenURL, History: history, Every: c.Every}
	return m.Run(ctx)
}

// screen chooses notifications if the desktop has them, and else the terminal.
func (c monitorCommand) screen(
	ctx context.Context, con *console,
) (_ monitor.Screen, hint string, closeScreen func(), err error) {
	why := "--terminal was given"
	if !c.Terminal {
		bubbles, bus, err := desktopBubbles(ctx, con.err)
		if err == nil {
			return bubbles, "Alerts come as desktop notifications. Ctrl-C stops.", func() { bus.Close() }, nil
		}
		why = err.Error()
	}
	in, ok := terminal(con.in)
	if !ok {
		return nil, "", nil, fmt.Errorf("there is nowhere to show alerts: %s, and the input is not a terminal; "+
			"run this in a desktop session or a terminal", why)
	}
	before, err := term.MakeRaw(int(in.Fd()))
	restore := func() { _ = term.Restore(int(in.Fd()), before) } // it fails only if the terminal has gone
	return monitor.NewTerminal(in, con.out), "Keys: " + monitor.Keys, restore, err
}

func desktopBubbles(ctx context.Context, log io.Writer) (*monitor.Bubbles, *dbus.Conn, error) {
	// A bus that this started would have no desktop behind it.
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, nil, errors.New("this session has no D-Bus")
	}
	bubbles, err := bubblesOn(ctx, bus, log)
	if err != nil {
		bus.Close()
	}
	return bubbles, bus, err
}

func bubblesOn(ctx context.Context, bus *dbus.Conn, log io.Writer) (*monitor.Bubbles, error) {
	if err := bus.Auth(nil); err != nil {
		return nil, fmt.Errorf("signing in to D-Bus: %w", err)
	}
	if err := bus.Hello(); err != nil {
		return nil, fmt.Errorf("greeting D-Bus: %w", err)
	}
	return monitor.NewBubbles(ctx, bus, log)
}
