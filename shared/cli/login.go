package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/thlib/go-timezone-local/tzlocal"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/service/accounts"
	"feedme/shared/store"
	"feedme/shared/wire"
)

type loginCommand struct {
	Link string `arg:"" optional:"" help:"A sign-in link, or a deployment's address with an API token on standard input. Without one, the local server."`
	User string `help:"Whom to log in as on the local server. By default its only user, or admin."`
	Team string `help:"That user's team, if not the default one."`
	dataFolder
}

func (loginCommand) Help() string {
	return `The token is saved in feedme/login.json in your configuration folder, which only you can read.

Examples:

  feedme login
  feedme login https://feedme.example.com/signin/fm_default_7k2
  feedme login https://feedme.example.com < token.txt`
}

func (c loginCommand) Validate() error {
	if c.Link != "" && c.User+c.Team != "" {
		return errors.New("a link or a token says who you are; leave out --user and --team")
	}
	return nil
}

func (c loginCommand) Run(ctx context.Context, con *console) error {
	login, err := c.obtain(ctx, con)
	if err != nil {
		return err
	}
	me, err := login.client().Me(ctx)
	if errors.Is(err, domain.ErrUnauthorized) {
		return errors.New("that is not an API token of this deployment; " +
			"make one under Settings, or log in with a sign-in link")
	}
	if err != nil {
		return err
	}
	old, _ := readLogin() // there may be none
	if err := login.save(); err != nil {
		return fmt.Errorf("saving the login: %w", err)
	}
	if old.Token != login.Token && old.URL == login.URL {
		_ = old.revoke(ctx) // if this fails, "feedme tokens" still shows it
	}
	con.say("Logged in at %s as %s. Your time zone is %s.", login.URL, me.Name, me.TimeZone)
	if os.Getenv("FEEDME_TOKEN") != "" {
		con.note("FEEDME_TOKEN is set, and comes before this login.")
	}
	if c.Link == "" {
		con.note("For the web pages, get a new link with: feedme users link")
	}
	return nil
}

func (c loginCommand) obtain(ctx context.Context, con *console) (savedLogin, error) {
	if c.Link == "" {
		return c.local(ctx)
	}
	address, secret, isLink := strings.Cut(strings.Trim(c.Link, "<> \t\r\n"), accounts.SignInPath)
	if isLink {
		return spendLink(ctx, serverURL(address), secret)
	}
	if !strings.ContainsAny(address, ".:") {
		return savedLogin{}, errors.New("give a sign-in link or an address; " +
			"to be one of the local server's users, use --user")
	}
	token, err := (&session{console: con, ctx: ctx}).secret("API token")
	return savedLogin{URL: serverURL(address), Token: token}, err
}

// local has the operator's token make a link, which is spent at once.
func (c loginCommand) local(ctx context.Context) (savedLogin, error) {
	operator, err := asOperator{os.Getenv("FEEDME_URL"), c.dataFolder}.client()
	if err != nil {
		return savedLogin{}, errors.New(`no local server was found; start one with "feedme serve", ` +
			`name its folder with --data, or give a sign-in link: feedme login LINK`)
	}
	operator.Team = c.Team
	users, err := operator.Users(ctx)
	if err != nil {
		return savedLogin{}, err
	}
	request := wire.SignInRequest{User: cmp.Or(c.User, firstUser), Team: c.Team}
	people := slices.DeleteFunc(users, func(u wire.User) bool { return u.Channel })
	if c.User == "" && len(people) == 1 {
		request.User = people[0].ID
	}
	link, err := operator.SignInLink(ctx, request)
	if errors.Is(err, domain.ErrNotFound) && c.User == "" {
		err = errors.New(`say who you are with --user; "feedme users --operator" lists the users`)
	}
	if err != nil {
		return savedLogin{}, err
	}
	_, secret, _ := strings.Cut(link.URL, accounts.SignInPath)
	return spendLink(ctx, operator.BaseURL, secret)
}

func spendLink(ctx context.Context, address, secret string) (savedLogin, error) {
	host, _ := os.Hostname() // only a label
	request := wire.SignIn{Token: secret, Name: text.Shorten("Command line on "+host, 100), TimeZone: personalZone()}
	signedIn, err := client.Client{BaseURL: address}.SignIn(ctx, request)
	if errors.Is(err, domain.ErrUnauthorized) {
		// It is the link that was refused, so the advice that errorText has for a refused token does not fit.
		return savedLogin{}, errors.New(err.Error())
	}
	return savedLogin{URL: address, Token: signedIn.Token, Made: true}, err
}

// personalZone names this machine's time zone, or returns "". UTC says nothing of where the user lives, since most
// servers and containers have it.
func personalZone() string {
	zone, err := tzlocal.RuntimeTZ()
	if err != nil || strings.HasSuffix(zone, "UTC") {
		return ""
	}
	return zone
}

func (l savedLogin) client() client.Client { return client.Client{BaseURL: l.URL, Token: l.Token} }

// revoke ends a token that login made. Any other may be in use elsewhere.
func (l savedLogin) revoke(ctx context.Context) error {
	if !l.Made {
		return nil
	}
	err := l.client().DeleteToken(ctx, store.TokenID(l.Token))
	if errors.Is(err, domain.ErrUnauthorized) {
		return nil
	}
	return err
}

type logoutCommand struct{}

func (logoutCommand) Run(ctx context.Context, con *console) error {
	login, err := readLogin()
	if errors.Is(err, errNoLogin) {
		con.say("You are not logged in.")
		return nil
	}
	if err := login.revoke(ctx); err != nil {
		con.note("The token is forgotten here, but was not revoked: %v", err)
	}
	path, err := loginPath()
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return fmt.Errorf("forgetting the login: %w", err)
	}
	con.say("Logged out.")
	return nil
}
