package cli

import (
	"feedme/shared/wire"
)

type signinLinkCommand struct {
	User string `arg:"" help:"A name or an id. On a deployment with no users, this makes the first, as an admin."`
	Team string `help:"The user's team, if not the default one."`
	operatorFlags
}

func (signinLinkCommand) Help() string {
	return `The link works once, in a browser or with "feedme login LINK".

Examples:

  feedme signin-link admin
  feedme signin-link ada --team research`
}

func (c signinLinkCommand) Run(s *session) error {
	link, err := s.api.SignInLink(s.ctx, wire.SignInRequest{User: c.User, Team: c.Team})
	if err != nil {
		return err
	}
	return report(s, link, func(link wire.SignInLink) {
		s.note("Open this link to sign in as %s. It works once, until %s:", link.User, cell(link.Expires))
		s.say("%s", link.URL)
	})
}
