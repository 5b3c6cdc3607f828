package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/pkg/browser"
	"golang.org/x/term"

	"feedme/shared/cli/monitor"
	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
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
	server := &desktopMailbox{api: api, name: strings.TrimSpace(c.Name), say: screen.Say}
	screen.Say("Watching " + api.BaseURL + ". " + hint)

	history := api.BaseURL + "/"
	if api.As != "" {
		history += "as/" + url.PathEscape(api.As) + "/"
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	return monitor.Monitor{Server: server, Screen: screen, Browse: browser.OpenURL, History: history, Every: c.Every}.Run(ctx)
}

// screen chooses notifications if the desktop has them, and else the terminal.
func (c monitorCommand) screen(ctx context.Context, con *console) (_ monitor.Screen, hint string, closeScreen func(), err error) {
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
		return nil, "", nil, fmt.Errorf("there is nowhere to show alerts: %s, and the input is not a terminal; run this in a desktop session or a terminal", why)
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
	var bubbles *monitor.Bubbles
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil {
		bubbles, err = monitor.NewBubbles(ctx, bus, log)
	}
	if err != nil {
		bus.Close()
	}
	return bubbles, bus, err
}

// desktopMailbox is the API as the monitor uses it.
type desktopMailbox struct {
	api  client.Client
	name string
	say  func(string)
	// path is found at the first poll that reaches the server, which may not be up when a desktop starts.
	path string
}

func (m *desktopMailbox) find(ctx context.Context) error {
	all, err := client.List[wire.Destination](ctx, m.api, "/v1/destinations", 0)
	if err != nil {
		return err
	}
	var found wire.Destination
	if i := slices.IndexFunc(all, func(d wire.Destination) bool { return d.ID == m.name || strings.EqualFold(d.Name, m.name) }); i >= 0 {
		found = all[i]
	} else {
		request := wire.NewDestination{Kind: domain.Desktop, DestinationChange: wire.DestinationChange{Name: &m.name}}
		if found, err = client.Call[wire.Destination](ctx, m.api, http.MethodPost, "/v1/destinations", request); err != nil {
			return err
		}
		m.say(fmt.Sprintf("Added the destination %q.", found.Name))
	}
	if found.Kind != domain.Desktop {
		return domain.ErrInvalid.Errorf("%q is a %s destination; give the monitor another --name", found.Name, found.Kind)
	}
	m.path = "/v1/destinations/" + found.ID + "/messages"
	return nil
}

func (m *desktopMailbox) Messages(ctx context.Context) ([]wire.Message, error) {
	if m.path == "" {
		if err := m.find(ctx); err != nil {
			return nil, err
		}
	}
	page, err := client.Call[wire.Page[wire.Message]](ctx, m.api, http.MethodGet, m.path+"?limit=200", nil)
	if errors.Is(err, domain.ErrNotFound) {
		err = domain.ErrNotFound.Errorf("the destination %q was deleted; start the monitor again to make a new one", m.name)
	}
	return page.Items, err
}

func (m *desktopMailbox) Acknowledge(ctx context.Context, id string) error {
	return m.do(ctx, http.MethodDelete, m.path+"/"+id, nil)
}

func (m *desktopMailbox) Rate(ctx context.Context, alert string, rating int) error {
	return m.do(ctx, http.MethodPut, "/v1/alerts/"+alert+"/rating", wire.NewRating{Rating: domain.Thumb(rating)})
}

func (m *desktopMailbox) Opened(ctx context.Context, alert string) error {
	return m.do(ctx, http.MethodPost, "/v1/alerts/"+alert+"/open", nil)
}

func (m *desktopMailbox) do(ctx context.Context, method, path string, in any) error {
	_, err := client.Call[client.None](ctx, m.api, method, path, in)
	return err
}
