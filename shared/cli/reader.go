package cli

import (
	"errors"
	"fmt"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
	"feedme/shared/wire/phrase"
)

type readerCommand struct {
	userFlags
	Show       readerShow       `cmd:"" default:"withargs" help:"Show the connection and its health."`
	Connect    readerConnect    `cmd:"" help:"Connect Miniflux or FreshRSS, or give its new password."`
	Set        readerSet        `cmd:"" help:"Change what FeedMe does in your reader."`
	Refresh    readerRefresh    `cmd:"" help:"Poll your reader now."`
	Disconnect readerDisconnect `cmd:"" help:"Stop working in your reader."`
}

func (readerCommand) Help() string {
	return `FeedMe takes your reader's entries, marks read those that it holds, and learns from your stars.
The API password is asked for, or read from standard input. It is not the one that you sign in with:

  Miniflux: Settings > Integrations > Google Reader
  FreshRSS: Settings > Profile > API management

Examples:

  feedme reader connect https://reader.example.org ada
  feedme reader set --mode shadow
  feedme reader disconnect --mark-unread`
}

type readerShow struct{}

func (readerShow) Run(s *session) error {
	reader, err := s.api.Reader(s.ctx)
	if errors.Is(err, domain.ErrNotFound) {
		return fmt.Errorf(`%w; connect one with "feedme reader connect ADDRESS USERNAME"`, err)
	}
	if err != nil {
		return err
	}
	return report(s, reader, s.reader)
}

func (s *session) reader(reader wire.Reader) {
	s.field("Reader", fmt.Sprintf("%s at %s, as %s", reader.Product, reader.URL, reader.Username))
	if reader.Disconnecting {
		s.field("State", "disconnecting")
	} else {
		s.field("State", reader.Health.State+", polled every "+text.Plural(reader.Every, "minute"))
	}
	s.field("Error", reader.Health.Error)
	s.field("Mode", string(reader.Mode))
	if reader.MarkTellings {
		s.field("Stories", "later tellings are marked read")
	}
	s.field("Feeds", fmt.Sprint(reader.Feeds))
	s.field("Examples", fmt.Sprintf("%d from your earlier stars", reader.Examples))
	if reader.StarsWaiting > 0 {
		s.field("Importing", text.Plural(reader.StarsWaiting, "more star"))
	}
}

// readerSettings is the flags that say what FeedMe does in a reader.
type readerSettings struct {
	Mode         *domain.Mode `enum:"auto,shadow,unfiltered" help:"The mode of all its feeds: ${enum}. shadow changes nothing in your reader."`
	MarkTellings *bool        `negatable:"" help:"Also mark read what other feeds tell of a story that you have."`
}

func (f readerSettings) change() wire.ReaderChange {
	return wire.ReaderChange{Mode: f.Mode, MarkTellings: f.MarkTellings}
}

type readerConnect struct {
	Address  string `arg:"" help:"The address of any page of your reader."`
	Username string `arg:"" help:"The username for its API."`
	readerSettings
}

func (c readerConnect) Run(s *session) error {
	password, err := s.secret("API password")
	if err != nil {
		return err
	}
	request := wire.NewReader{URL: c.Address, Username: c.Username, Password: password, ReaderChange: c.change()}
	reader, err := s.api.ConnectReader(s.ctx, request)
	if err != nil {
		return err
	}
	return report(s, reader, func(reader wire.Reader) { s.say("%s", phrase.ReaderConnected(reader)) })
}

type readerSet struct{ readerSettings }

func (c readerSet) Run(s *session) error {
	reader, err := s.api.ChangeReader(s.ctx, c.change())
	if err != nil {
		return err
	}
	return report(s, reader, s.reader)
}

type readerRefresh struct{}

func (readerRefresh) Run(s *session) error {
	found, err := s.api.RefreshReader(s.ctx)
	if err != nil {
		return err
	}
	return report(s, found, func(found wire.Refreshed) { s.say("%d new", found.New) })
}

type readerDisconnect struct {
	MarkUnread *bool `negatable:"leave-read" help:"Mark unread all that FeedMe marked read, or leave it read. Without either, you are asked."`
}

func (c readerDisconnect) Run(s *session) error {
	markUnread, err := c.choice(s)
	if err != nil {
		return err
	}
	result, err := s.api.DisconnectReader(s.ctx, wire.Disconnection{MarkUnread: markUnread})
	if err != nil {
		return err
	}
	return report(s, result, func(result wire.Disconnected) { s.say("%s", result.Summary()) })
}

func (c readerDisconnect) choice(s *session) (markUnread bool, err error) {
	if c.MarkUnread != nil {
		return *c.MarkUnread, nil
	}
	const question = "Mark unread all that FeedMe marked read?"
	if _, ok := terminal(s.in); !ok {
		return false, errors.New("give --mark-unread or --leave-read, to say what becomes of the entries that FeedMe marked read")
	}
	fmt.Fprint(s.err, question+" [y/n] ")
	answer, err := s.line()
	if err != nil {
		return false, err
	}
	switch strings.ToLower(answer) {
	case "y", "yes":
		return true, nil
	case "n", "no":
		return false, nil
	default:
		return false, errors.New("nothing was changed")
	}
}
