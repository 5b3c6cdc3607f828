package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"feedme/shared/client"
	"feedme/shared/host/local"
	"feedme/shared/source/feed"
)

// asUser is the flags of a command that a user runs against either deployment.
type asUser struct {
	As string `env:"FEEDME_AS" placeholder:"CHANNEL" help:"Act for a shared channel that you manage."`
}

// client takes the address and the token from the environment, or else from the saved login.
func (f asUser) client() (client.Client, error) {
	c := client.Client{
		BaseURL: serverURL(os.Getenv("FEEDME_URL")),
		Token:   strings.TrimSpace(os.Getenv("FEEDME_TOKEN")),
		As:      f.As,
	}
	if c.BaseURL != "" && c.Token != "" {
		return c, nil
	}
	saved, err := readLogin()
	switch {
	case err != nil:
		return c, err
	case c.BaseURL != "" && c.BaseURL != saved.URL:
		return c, fmt.Errorf(`FEEDME_URL is %s, but you logged in at %s; set FEEDME_TOKEN too, or unset FEEDME_URL`,
			c.BaseURL, saved.URL)
	}
	c.BaseURL = saved.URL
	c.Token = cmp.Or(c.Token, saved.Token)
	return c, nil
}

// serverURL tidies a deployment's address, so that two spellings of one compare equal. What is no address stays
// as it was typed, for the client to refuse.
func serverURL(typed string) string {
	address, err := feed.Address(typed)
	if err != nil {
		return strings.TrimSpace(typed)
	}
	return strings.TrimRight(address, "/")
}

// asOperator is the flags of a command that the operator runs against either deployment.
// Tokens come from the environment, never from a flag, which other users of the machine could read.
type asOperator struct {
	URL string `env:"FEEDME_URL" placeholder:"URL" help:"The deployment's address. By default, that of the local server."`
	dataFolder
}

func (f asOperator) client() (client.Client, error) {
	c := client.Client{BaseURL: serverURL(f.URL), Token: strings.TrimSpace(os.Getenv("FEEDME_OPERATOR_TOKEN"))}
	if c.BaseURL != "" && c.Token != "" {
		return c, nil
	}
	data, err := f.path()
	if err != nil {
		return c, err
	}
	own, err := local.Address(data)
	c.BaseURL = cmp.Or(c.BaseURL, own)
	if err == nil && c.Token == "" && c.BaseURL == own {
		c.Token, _ = local.OperatorToken(data) // it goes to its own server only; if unread, that is said below
	}
	if c.BaseURL == "" || c.Token == "" {
		return c, errors.New("this needs the operator's token: " +
			"name the server's folder with --data, or set FEEDME_URL and FEEDME_OPERATOR_TOKEN")
	}
	return c, nil
}
