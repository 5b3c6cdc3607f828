package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"

	"feedme/shared/filter/meaning"
	"feedme/shared/host/local"
	"feedme/shared/notify"
	"feedme/shared/service"
	"feedme/shared/service/auth"
	"feedme/shared/sso"
	"feedme/shared/wire"
)

// dataFolder is the flag of every command that needs a local server's folder.
type dataFolder struct {
	Data string `env:"FEEDME_DATA" type:"path" placeholder:"DIR" help:"The local server's data folder. By default, feedme/data in your configuration folder."`
}

func (f dataFolder) path() (string, error) {
	if f.Data != "" {
		return f.Data, nil
	}
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a data folder with --data", err)
	}
	return filepath.Join(base, "feedme", "data"), nil
}

type serveCommand struct {
	dataFolder
	meaningFlag
	Listen       string `env:"FEEDME_LISTEN" default:"127.0.0.1:8080" help:"The address to listen on."`
	BaseURL      string `env:"FEEDME_BASE_URL" placeholder:"URL" help:"Where users reach the server; it starts every link. By default, the listen address."`
	AllowPrivate bool   `env:"FEEDME_ALLOW_PRIVATE" help:"Let feeds, readers and destinations be on private or loopback addresses."`
}

func (serveCommand) Help() string {
	return `The first start makes the data folder, the operator's token (unless FEEDME_OPERATOR_TOKEN is set) and a first user.
To send e-mail, set FEEDME_SMTP_URL (smtp://USER:PASSWORD@HOST:587) and FEEDME_MAIL_FROM.
For single sign-on, set FEEDME_OIDC_ISSUER, FEEDME_OIDC_CLIENT_ID, FEEDME_OIDC_CLIENT_SECRET and FEEDME_OIDC_DOMAINS.

Examples:

  feedme serve
  feedme serve --data /var/lib/feedme --base-url https://feedme.example.com`
}

// mailRelay has no flags, because any user of the machine could read a password in them.
func mailRelay() notify.Relay {
	return notify.Relay{URL: os.Getenv("FEEDME_SMTP_URL"), From: os.Getenv("FEEDME_MAIL_FROM")}
}

// signOn reads the settings of single sign-on, which have no flags for the same reason.
func signOn() (sso.Settings, error) {
	settings, err := sso.ReadSettings(os.Getenv)
	return settings, cmp.Or(err, settings.CheckSecret())
}

func (c serveCommand) Validate() error {
	if err := mailRelay().Check(); err != nil {
		return err
	}
	if c.BaseURL == "" {
		return nil
	}
	u, err := url.Parse(c.BaseURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" ||
		len(u.Path) > 1 || u.RawQuery != "" || u.User != nil {
		return errors.New("--base-url must be a scheme and a host with no path, such as https://feedme.example.com")
	}
	return nil
}

func (c serveCommand) Run(ctx context.Context, con *console) (err error) {
	data, err := c.path()
	if err != nil {
		return err
	}
	company, err := signOn()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	tuneRuntime()
	log := slog.New(slog.NewTextHandler(con.err, nil))
	encoder, err := meaning.Start(ctx, c.Meaning, data, log)
	if err != nil {
		return err
	}
	address := localURL(listener)
	server, err := local.Open(ctx, local.Config{
		Data:          data,
		BaseURL:       cmp.Or(c.BaseURL, address),
		AllowPrivate:  c.AllowPrivate,
		Mail:          mailRelay(),
		SSO:           company,
		OperatorToken: os.Getenv("FEEDME_OPERATOR_TOKEN"),
		Meaning:       encoder,
		Log:           log,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	fmt.Fprintf(con.out, "FeedMe is serving at %s, with its data in %s\n", server.BaseURL, data)
	// A full disk must not keep the server from starting and showing what it has.
	if err := errors.Join(local.SaveAddress(data, address), c.welcome(ctx, con, server.Service)); err != nil {
		fmt.Fprintf(con.err, "feedme: %v\n", err)
	}
	return server.Serve(ctx, listener)
}

// localURL is where this machine reaches a listener.
func localURL(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
}

const firstUser = "admin"

// welcome says how to get in. It shows a link only until the first user has used one, because a
// service's output usually ends up in a log.
func (c serveCommand) welcome(ctx context.Context, con *console, s *service.Service) error {
	operator := auth.Caller{Operator: true}
	if _, err := s.Accounts.EnsureFirstUser(ctx, firstUser); err != nil {
		return err
	}
	users, err := s.Accounts.Users(ctx, operator, "")
	if err != nil {
		return err
	}
	if len(users) == 1 && users[0].Invited {
		link, err := s.Accounts.SignInLink(ctx, operator, wire.SignInRequest{User: users[0].ID})
		if err == nil {
			fmt.Fprintf(con.out, "\nOpen this link to sign in as %s. It works once:\n\n  %s\n\n", link.User, link.URL)
		}
		return err
	}
	command := os.Args[0] + " signin-link "
	if c.Data != "" {
		command += fmt.Sprintf("--data %q ", c.Data)
	}
	if slices.ContainsFunc(users, func(u wire.User) bool { return u.Name == firstUser }) {
		command += firstUser
	} else {
		command += "USER"
	}
	fmt.Fprintf(con.out, "For a new sign-in link, run: %s\n", command)
	return nil
}

// tuneRuntime sets Go's runtime up for a server, where the operator has not.
func tuneRuntime() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(175) // the live heap is small, so a few more megabytes save many collections
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// A thread that waits for the disk keeps its processor until the runtime notices. With none to spare, two
		// cores stand idle for part of a burst. With more, a collection takes longer and the heap grows meanwhile.
		const spare = 1
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spare)
	}
}
