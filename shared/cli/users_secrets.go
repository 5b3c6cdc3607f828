package cli

import (
	"strings"

	"feedme/shared/wire"
)

type usersReplaceSecrets struct {
	Channel string `arg:"" help:"A name or an id."`
	sure
}

func (c usersReplaceSecrets) Run(s *session) error {
	channel, err := users.find(s, c.Channel)
	if err != nil {
		return err
	}
	const warning = "The thumbs that %s has sent stop working, and its readers and apps need the new secrets."
	err = c.ask(s, warning, channel.Name)
	if err != nil {
		return err
	}
	replaced, err := s.api.ReplaceSecrets(s.ctx, channel.ID)
	if err != nil {
		return err
	}
	return report(s, replaced, func(wire.Secrets) {
		s.say("Replaced the secrets of %s.", channel.Name)
		s.sayHeldInboxes(wire.Removed{Secrets: replaced, Replaced: true})
		s.sayNewDestinationSecrets(replaced)
	})
}

// offerToReplaceSecrets names the channels whose secrets a former manager may hold.
func (s *session) offerToReplaceSecrets() error {
	all, err := s.api.Users(s.ctx)
	for _, channel := range all {
		if channel.SecretsExposed {
			s.note("Someone who no longer manages %s may hold its secrets. A manager replaces them with: "+
				"feedme users replace-secrets %s", channel.Name, shellWord(channel.Name, channel.ID))
		}
	}
	return err
}

func (s *session) sayHeldInboxes(removed wire.Removed) {
	for _, inbox := range removed.Inboxes {
		command := "feedme inboxes replace-token " + shellWord(inbox.Name, inbox.ID)
		switch {
		case inbox.Token != "":
			s.say("The inbox %s has a new token and secret, which are not shown again:", inbox.Name)
			s.field("Token", inbox.Token)
			s.field("Secret", inbox.Secret)
		case removed.Replaced:
			s.say("The token of the inbox %s is void. A teammate gets a new one with: %s", inbox.Name, command)
		default:
			s.say("They may hold the token of the inbox %s. To replace it: %s", inbox.Name, command)
		}
	}
}

func (s *session) sayHeldDestinations(removed wire.Removed) {
	for _, channel := range removed.Channels() {
		if removed.Replaced {
			s.say("The old feed addresses, thumbs and signing secrets of the channel %s are void.", channel)
		} else {
			s.say("They may hold the secrets of the channel %s. To replace them: feedme users replace-secrets %s",
				channel, shellWord(channel, "CHANNEL"))
		}
	}
	s.sayNewDestinationSecrets(removed.Secrets)
}

func (s *session) sayNewDestinationSecrets(secrets wire.Secrets) {
	for _, d := range secrets.Destinations {
		switch {
		case d.FeedURL != "":
			s.say("The feed %s of %s has a new address, which is not shown again:", d.Name, d.Channel)
			s.field("Address", d.FeedURL)
		case d.Secret != "":
			s.say("The webhook %s of %s has a new signing secret, which is not shown again:", d.Name, d.Channel)
			s.field("Secret", d.Secret)
		}
	}
}

// secretNames lists the inboxes and the channels that have some of the secrets.
func secretNames(secrets wire.Secrets) string {
	var names []string
	for _, inbox := range secrets.Inboxes {
		names = append(names, inbox.Name)
	}
	return strings.Join(append(names, secrets.Channels()...), ", ")
}
