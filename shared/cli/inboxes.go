package cli

import (
	"cmp"
	"fmt"

	"feedme/shared/client"
	"feedme/shared/wire"
)

var inboxes = collection[wire.Inbox]{
	noun:    "inbox",
	command: "inboxes",
	keys:    func(inbox wire.Inbox) []string { return []string{inbox.ID, inbox.Name, inbox.URL} },
	list:    client.Client.Inboxes,
	delete:  client.Client.DeleteInbox,
}

type inboxesCommand struct {
	userFlags
	List         inboxesList    `cmd:"" default:"withargs" help:"List the team's inboxes."`
	Add          inboxesAdd     `cmd:"" help:"Make an inbox, and follow it."`
	Rename       inboxesRename  `cmd:"" help:"Change an inbox's name."`
	Refused      inboxesRefused `cmd:"" help:"Show the last request that an inbox could not read."`
	Map          inboxesMap     `cmd:"" help:"Tell an inbox how to read JSON of another shape."`
	ReplaceToken inboxesToken   `cmd:"" help:"Give an inbox a new token, and revoke the old one."`
	Remove       inboxesRemove  `cmd:"" help:"Delete an inbox for the whole team."`
}

func (inboxesCommand) Help() string {
	return `An inbox belongs to the team, and any member can follow it. "feedme feeds" changes how you follow one.

Examples:

  feedme inboxes add builds
  feedme inboxes map builds --title body.job.name --url body.link --dry-run
  feedme inboxes replace-token builds`
}

type inboxesList struct{}

func (inboxesList) Run(s *session) error {
	const none = `Your team has no inboxes. Make one with "feedme inboxes add NAME".`
	return inboxes.table(s, none, "NAME*\tADDRESS", func(inbox wire.Inbox) []any {
		return []any{inbox.Name, inbox.URL}
	})
}

type inboxesAdd struct {
	Name   string `arg:"" help:"What its alerts are said to come from."`
	Follow bool   `default:"true" negatable:"" help:"Follow it yourself. On by default."`
}

func (c inboxesAdd) Run(s *session) error {
	if inbox, err := inboxes.find(s, c.Name); err == nil {
		return fmt.Errorf(`the team has an inbox called %q already; follow it with "feedme feeds join %s"`,
			inbox.Name, inbox.ID)
	}
	inbox, err := s.api.CreateInbox(s.ctx, wire.Named{Name: c.Name})
	if err != nil {
		return err
	}
	if c.Follow {
		_, err = s.api.Subscribe(s.ctx, wire.NewSubscription{Source: inbox.ID})
	}
	return cmp.Or(report(s, inbox, s.inboxSecrets), err)
}

func (s *session) inboxSecrets(inbox wire.Inbox) {
	s.field("Inbox", inbox.Name)
	s.field("Address", inbox.URL)
	s.field("Token", inbox.Token)
	s.field("GitHub secret", inbox.Secret)
	s.note(`Apps push with the token or the secret, which are not shown again. "feedme send" needs neither.`)
}

type oneInbox struct {
	Inbox string `arg:"" help:"A name or an id."`
}

type inboxesRename struct {
	oneInbox
	Name string `arg:"" help:"The new name."`
}

func (c inboxesRename) Run(s *session) error {
	inbox, err := inboxes.find(s, c.Inbox)
	if err != nil {
		return err
	}
	inbox, err = s.api.ChangeInbox(s.ctx, inbox.ID, wire.InboxChange{Name: &c.Name})
	if err != nil {
		return err
	}
	return report(s, inbox, func(renamed wire.Inbox) { s.say("Renamed it to %s.", renamed.Name) })
}

type inboxesToken struct{ oneInbox }

func (c inboxesToken) Run(s *session) error {
	inbox, err := inboxes.find(s, c.Inbox)
	if err != nil {
		return err
	}
	inbox, err = s.api.ReplaceInboxToken(s.ctx, inbox.ID)
	if err != nil {
		return err
	}
	return report(s, inbox, s.inboxSecrets)
}

type inboxesRemove struct {
	oneInbox
	sure
}

func (c inboxesRemove) Run(s *session) error {
	inbox, err := inboxes.find(s, c.Inbox)
	if err == nil {
		err = c.ask(s, "Deleting %s ends it for everyone who follows it or pushes to it.", inbox.Name)
	}
	if err != nil {
		return err
	}
	return inboxes.remove(s, inbox.ID)
}
