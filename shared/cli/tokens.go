package cli

import (
	"errors"

	"feedme/shared/client"
	"feedme/shared/store"
	"feedme/shared/wire"
)

var tokens = collection[wire.Token]{
	noun:    "token",
	command: "tokens",
	keys:    func(t wire.Token) []string { return []string{t.ID, t.Name} },
	list:    client.Client.Tokens,
	delete:  client.Client.DeleteToken,
}

type tokensCommand struct {
	userFlags
	List     tokensList     `cmd:"" default:"withargs" help:"List your API tokens."`
	Add      tokensAdd      `cmd:"" help:"Make a token, and print it once."`
	Rename   tokensRename   `cmd:"" help:"Change a token's name."`
	Remove   tokensRemove   `cmd:"" help:"Revoke tokens."`
	Browsers tokensBrowsers `cmd:"" help:"List the browsers in which you are signed in."`
	Signout  tokensSignout  `cmd:"" help:"Sign browsers out."`
}

func (tokensCommand) Help() string {
	return `Examples:

  feedme tokens add ci > token.txt
  feedme tokens remove ci
  feedme tokens signout --all`
}

type tokensList struct{}

func (tokensList) Run(s *session) error {
	return tokens.table(s, "There are no tokens.", "ID\tCREATED\tNAME*", func(t wire.Token) []any {
		if t.ID == store.TokenID(s.api.Token) {
			t.Name = "(in use) " + t.Name
		}
		return []any{t.ID, t.Created, t.Name}
	})
}

type tokensAdd struct {
	Name string `arg:"" help:"What it is for."`
}

func (c tokensAdd) Run(s *session) error {
	token, err := s.api.CreateToken(s.ctx, wire.Named{Name: c.Name})
	if err != nil {
		return err
	}
	return report(s, token, func(t wire.Token) {
		s.note("This token can do all that you can, and is not shown again:")
		s.say("%s", t.Token)
	})
}

type tokensRename struct {
	Token string `arg:"" help:"A name or an id."`
	Name  string `arg:"" help:"The new name."`
}

func (c tokensRename) Run(s *session) error {
	token, err := tokens.find(s, c.Token)
	if err != nil {
		return err
	}
	token, err = s.api.RenameToken(s.ctx, token.ID, wire.Named{Name: c.Name})
	if err != nil {
		return err
	}
	return report(s, token, func(renamed wire.Token) { s.say("Renamed it to %s.", renamed.Name) })
}

type tokensRemove struct {
	Tokens []string `arg:"" name:"token" help:"A name or an id."`
}

func (c tokensRemove) Run(s *session) error { return tokens.remove(s, c.Tokens...) }

var browsers = collection[wire.Session]{
	noun:    "browser",
	command: "tokens browsers",
	keys:    func(b wire.Session) []string { return []string{b.ID, b.Browser} },
	list:    client.Client.Sessions,
	delete:  client.Client.SignOut,
}

type tokensBrowsers struct{}

func (tokensBrowsers) Run(s *session) error {
	return browsers.table(s, "No browser is signed in.", "ID\tSIGNED IN\tBROWSER*", func(b wire.Session) []any {
		return []any{b.ID, b.Created, b.Browser}
	})
}

type tokensSignout struct {
	Browsers []string `arg:"" optional:"" name:"browser" help:"A name or an id."`
	All      bool     `help:"Every browser. It also voids your unused sign-in links."`
}

func (c tokensSignout) Run(s *session) error {
	if c.All == (len(c.Browsers) > 0) {
		return usageError{errors.New("either name a browser or give --all")}
	}
	if !c.All {
		return browsers.remove(s, c.Browsers...)
	}
	if err := s.api.SignOutAll(s.ctx); err != nil {
		return err
	}
	return s.confirm("Every browser is signed out.")
}
