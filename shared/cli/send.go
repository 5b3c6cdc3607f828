package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type sendCommand struct {
	Inbox     string            `arg:"" help:"The name or id of an inbox of yours. Or any inbox's address, with its token in FEEDME_INBOX_TOKEN."`
	Title     string            `arg:"" optional:"" help:"The alert, in a line."`
	Summary   string            `short:"s" help:"More about it, or - to read that from standard input."`
	URL       string            `placeholder:"LINK" help:"Where its title leads."`
	Author    string            `help:"Who or what it is from."`
	Tags      []string          `placeholder:"A,B" help:"Tags, for rules and the filter."`
	Attribute map[string]string `short:"a" mapsep:"none" placeholder:"NAME=VALUE" help:"An attribute. Numbers, true and false keep their type. May be repeated."`
	ID        string            `help:"Your id for it. An id that the inbox has seen is ignored, so a retry is safe."`
	File      string            `placeholder:"FILE" help:"Send the alerts of a JSON file instead, or - for standard input."`
	asUser
	jsonFlag
}

func (sendCommand) Help() string {
	return `Examples:

  feedme send builds "The nightly build failed" --tags ci -a branch=main
  make 2>&1 | tail | feedme send builds "make has finished" --summary=-
  feedme send builds --file alerts.json`
}

func (c sendCommand) Validate() error {
	switch {
	case c.File == "" && c.Title == "":
		return errors.New("give an inbox and then a title: feedme send INBOX TITLE")
	case c.File != "" && (c.Title+c.Summary+c.URL+c.Author+c.ID != "" || len(c.Tags)+len(c.Attribute) > 0):
		return errors.New("with --file, the file has all of each alert; leave out the title and the other fields")
	}
	return nil
}

func (c sendCommand) Run(ctx context.Context, con *console) error {
	s := &session{console: con, ctx: ctx, asJSON: c.JSON}
	push, err := c.connect(s)
	if err != nil {
		return err
	}
	body, err := c.body(s)
	if err != nil {
		return err
	}
	pushed, err := push(body)
	if err != nil {
		return err
	}
	return report(s, pushed, func(pushed wire.Pushed) {
		if pushed.Ignored > 0 {
			s.say("Sent %s. Ignored %d whose id the inbox has seen.",
				text.Plural(pushed.Accepted, "alert"), pushed.Ignored)
		} else {
			s.say("Sent %s.", text.Plural(pushed.Accepted, "alert"))
		}
	})
}

// connect returns the call that posts to the inbox: with the inbox's own token if there is one, else as the user.
func (c sendCommand) connect(s *session) (func(body []byte) (wire.Pushed, error), error) {
	server, id, isAddress := client.SplitInboxURL(c.Inbox)
	if token := strings.TrimSpace(os.Getenv("FEEDME_INBOX_TOKEN")); isAddress && token != "" {
		sender := client.Client{BaseURL: serverURL(server), Token: token}
		return func(body []byte) (wire.Pushed, error) { return sender.Push(s.ctx, id, body) }, nil
	}
	inbox, err := c.findAsUser(s)
	if err != nil && isAddress {
		return nil, errors.New("to send to an inbox's address, put its token in FEEDME_INBOX_TOKEN")
	}
	return func(body []byte) (wire.Pushed, error) { return s.api.Send(s.ctx, inbox.ID, body) }, err
}

func (c sendCommand) findAsUser(s *session) (wire.Inbox, error) {
	api, err := c.client()
	if err != nil {
		return wire.Inbox{}, err
	}
	s.api = api
	return inboxes.find(s, c.Inbox)
}

func (c sendCommand) body(s *session) ([]byte, error) {
	if c.File != "" {
		return s.readFile(c.File, domain.MaxPushBytes)
	}
	alert := wire.PushedAlert{
		ID: c.ID, Title: c.Title, URL: c.URL, Summary: c.Summary, Author: c.Author, Tags: c.Tags,
		Attributes: map[string]domain.Value{},
	}
	if c.Summary == "-" {
		summary, err := s.readFile("-", domain.MaxPushBytes)
		if err != nil {
			return nil, err
		}
		alert.Summary = string(summary)
	}
	for name, typed := range c.Attribute {
		alert.Attributes[name] = attributeOf(typed)
	}
	return json.Marshal(alert)
}

// attributeOf makes a number only of what reads back as it was typed, so that 007 and 1.10 stay text.
func attributeOf(typed string) domain.Value {
	if typed == "true" || typed == "false" {
		return domain.Flag(typed == "true")
	}
	number, err := strconv.ParseFloat(typed, 64)
	if err == nil && json.Valid([]byte(typed)) && strconv.FormatFloat(number, 'f', -1, 64) == typed {
		return domain.Number(number)
	}
	return domain.Text(typed)
}
