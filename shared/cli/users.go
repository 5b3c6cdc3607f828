package cli

import (
	"context"
	"errors"

	"feedme/shared/client"
	"feedme/shared/wire"
)

// teamFlags is the flags of a command that a user runs in their own team, or the operator in any.
type teamFlags struct {
	Operator bool   `help:"Act as the operator, not as the user who is logged in."`
	Team     string `placeholder:"NAME" help:"Act as the operator, in this team."`
	asUser
	operatorFlags
}

func (f teamFlags) ProvideSession(ctx context.Context, con *console) (*session, error) {
	if f.Operator || f.Team != "" {
		s, err := f.operatorFlags.ProvideSession(ctx, con)
		s.api.Team = f.Team
		return s, err
	}
	s, err := userFlags{f.asUser, f.jsonFlag}.ProvideSession(ctx, con)
	switch {
	case errors.Is(err, errNoLogin):
		err = errors.New(`you are not logged in; run "feedme login", or add --operator`)
	case err == nil && (f.URL != "" && serverURL(f.URL) != s.api.BaseURL):
		err = errors.New("--url is for the operator; add --operator, or log in at that address")
	}
	return s, err
}

var users = collection[wire.User]{
	noun:    "user",
	command: "users",
	keys:    func(u wire.User) []string { return []string{u.ID, u.Name} },
	list:    client.Client.Users,
}

type usersCommand struct {
	teamFlags
	List   usersList   `cmd:"" default:"withargs" help:"List the team's people and shared channels."`
	Add    usersAdd    `cmd:"" aliases:"invite" help:"Invite a person, or make a shared channel."`
	Link   usersLink   `cmd:"" help:"Make a sign-in link for yourself, or for someone who has not joined yet."`
	Set    usersSet    `cmd:"" help:"Change a name, who is an admin, or who manages or reads a channel."`
	Remove usersRemove `cmd:"" help:"Delete a user with all their data."`

	ReplaceSecrets usersReplaceSecrets `cmd:"" help:"Replace a channel's feed addresses, thumbs, signing secrets and inbox tokens."`
}

func (usersCommand) Help() string {
	return `Changing other users takes an admin or the operator.

Examples:

  feedme users add grace
  feedme users add ops --channel --managers grace
  feedme users add alan --team research --admin
  feedme users set grace --admin
  feedme users link`
}

type usersList struct{}

func (usersList) Run(s *session) error {
	nameOf, err := users.names(s)
	if err != nil {
		return err
	}
	const empty = `The team has no users. Add one with "feedme users add NAME".`
	return users.table(s, empty, "ID\tNAME*\tROLE\tINVITED\tSTATE\tMANAGERS*", func(u wire.User) []any {
		return []any{u.ID, u.Name, role(u), unless(u.Invited, false), u.State, nameOf(u.Managers)}
	})
}

func role(u wire.User) string {
	switch {
	case u.Open:
		return "open channel"
	case u.Channel:
		return "channel"
	case u.Admin:
		return "admin"
	}
	return "member"
}

type usersAdd struct {
	Name     string   `arg:"" help:"A name that nobody in the team has."`
	Admin    bool     `help:"May invite and remove users, and manages every channel."`
	Token    bool     `xor:"kind" help:"For the operator: print an API token in place of a sign-in link."`
	Channel  bool     `xor:"kind" help:"A shared channel, which its managers act for with --as."`
	Managers []string `placeholder:"A,B" help:"A channel's managers. By default, you."`
}

func (c usersAdd) Run(s *session) error {
	request := wire.NewUser{
		Name:     c.Name,
		Team:     s.api.Team,
		Admin:    c.Admin,
		Invite:   !c.Token,
		Channel:  c.Channel,
		Managers: c.Managers,
	}
	user, err := s.api.CreateUser(s.ctx, request)
	if err != nil {
		return err
	}
	return report(s, user, func(u wire.User) {
		switch {
		case u.Channel:
			s.say("Added the channel %s. Act for it with --as %s.", u.Name, shellWord(u.Name, u.ID))
		case u.Token != "":
			s.note("Added %s. Their token is not shown again:", u.Name)
			s.say("%s", u.Token)
		default:
			if c.Token {
				s.note("Only the operator gets another person's token, since it can read their private feeds.")
			}
			s.note("Added %s. Send them this sign-in link, which works once:", u.Name)
			s.say("%s", u.SignInURL)
		}
	})
}

type usersLink struct {
	User string `arg:"" optional:"" help:"A name or an id. By default, you."`
}

func (c usersLink) Run(s *session) error {
	if c.User == "" {
		me, err := s.api.Me(s.ctx)
		if err != nil {
			return err
		}
		c.User = me.ID
	}
	return signinLinkCommand{User: c.User, Team: s.api.Team}.Run(s)
}

type oneUser struct {
	User string `arg:"" help:"A name or an id."`
}

type usersSet struct {
	oneUser
	Name     *string  `help:"A new name."`
	Admin    *bool    `negatable:"" help:"May invite and remove users, and manages every channel."`
	Managers nameList `placeholder:"A,B" help:"A channel's managers."`
	Open     *bool    `negatable:"" help:"Let the whole team read a channel's history and vote there."`

	KeepSecrets bool `help:"Stop being asked to replace a channel's secrets."`
}

func (c usersSet) Run(s *session) error {
	change := wire.UserChange{
		Name: c.Name, Admin: c.Admin, Managers: c.Managers.names, Open: c.Open, KeepSecrets: c.KeepSecrets,
	}
	user, err := users.findToChange(s, c.User, change)
	if err != nil {
		return err
	}
	user, err = s.api.ChangeUser(s.ctx, user.ID, change)
	if err != nil {
		return err
	}
	if err := report(s, user, func(u wire.User) { s.say("Changed %s (%s).", u.Name, role(u)) }); err != nil {
		return err
	}
	if change.Admin == nil && change.Managers == nil {
		return nil
	}
	return s.offerToReplaceSecrets()
}

type usersRemove struct {
	oneUser
	Successor     string `placeholder:"NAME" help:"Whom to make an admin, if the team's last one leaves."`
	ReplaceTokens bool   `help:"Replace the inbox tokens, and the secrets of channels, that the user may hold."`
	sure
}

func (c usersRemove) Run(s *session) error {
	user, err := users.find(s, c.User)
	if err != nil {
		return err
	}
	held, err := s.api.Secrets(s.ctx, user.ID)
	if err != nil {
		return err
	}
	warning := ""
	if names := secretNames(held); names != "" && !user.Channel && !c.ReplaceTokens {
		warning = " They may hold the secrets of " + names + "; --replace-tokens would replace those."
	}
	err = c.ask(s, "Deleting %s erases their feeds, rules, history and ratings for good.%s", user.Name, warning)
	if err != nil {
		return err
	}
	request := wire.Removal{Successor: c.Successor, ReplaceTokens: c.ReplaceTokens}
	removed, err := s.api.DeleteUser(s.ctx, user.ID, request)
	if err != nil {
		return err
	}
	return report(s, removed, func(wire.Removed) {
		s.say("Removed %s.", user.Name)
		s.sayHeldInboxes(removed)
		s.sayHeldDestinations(removed)
	})
}
