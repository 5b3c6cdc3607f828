package cli

import (
	"errors"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/source/markup"
	"feedme/shared/wire"
)

var lists = collection[wire.List]{
	noun:    "list",
	command: "lists",
	keys:    func(list wire.List) []string { return []string{list.Name, list.Name} },
	list:    client.Client.Lists,
	delete:  client.Client.DeleteList,
}

type listsCommand struct {
	userFlags
	List   listsList   `cmd:"" default:"withargs" help:"Show your lists and their sizes."`
	Show   listsShow   `cmd:"" help:"Print a list's items."`
	Add    listsAdd    `cmd:"" help:"Add items to a list, making it if need be."`
	Set    listsSet    `cmd:"" help:"Make a list, or replace its items."`
	Remove listsRemove `cmd:"" help:"Take items out of a list or, with none given, delete it."`
}

func (listsCommand) Help() string {
	return `A list is words or phrases for a rule to look for. In a file, lines or commas separate them.

Examples:

  feedme lists add stack nginx "C++" "Spring Boot"
  feedme lists set stack --file packages.txt
  feedme rules add deliver --list stack`
}

type listsList struct{}

func (listsList) Run(s *session) error {
	const none = `You have no lists. Make one with "feedme lists add NAME ITEM...".`
	return lists.table(s, none, "NAME*\tITEMS", func(list wire.List) []any { return []any{list.Name, list.Size} })
}

type listsShow struct {
	Name string `arg:"" help:"The list's name."`
}

func (c listsShow) Run(s *session) error {
	list, err := s.api.WordList(s.ctx, c.Name)
	if err != nil {
		return err
	}
	return report(s, list, func(list wire.List) {
		for line := range strings.Lines(rule.JoinList(list.Items)) {
			s.say("%s", strings.TrimSpace(line))
		}
	})
}

// listItems is a list's name, and items from the arguments and from a file.
type listItems struct {
	Name  string   `arg:"" help:"Lower-case letters, digits and underscores."`
	Items []string `arg:"" optional:"" name:"item" help:"A word or a phrase."`
	File  string   `placeholder:"FILE" help:"Read items from this file, or - for standard input."`
}

func (c listItems) read(s *session) ([]string, error) {
	if c.File == "" && len(c.Items) == 0 {
		return nil, errors.New("give some items, or --file")
	}
	if c.File == "" {
		return c.Items, nil
	}
	content, err := s.readFile(c.File, 4*domain.MaxListBytes)
	if err != nil {
		return nil, err
	}
	fromFile, err := rule.SplitList(markup.Decode(content, ""))
	if err == nil && len(fromFile)+len(c.Items) == 0 { // a failed export must not empty a list that rules read
		return nil, errors.New("the file has no items, so nothing was changed")
	}
	return append(fromFile, c.Items...), err
}

func (s *session) changeList(name string, change wire.ListChange) error {
	list, err := s.api.ChangeList(s.ctx, name, change)
	if err != nil {
		return err
	}
	return s.reportSize(list)
}

func (s *session) reportSize(list wire.List) error {
	return report(s, list, func(list wire.List) {
		s.say("%s has %s.", list.Name, text.Plural(list.Size, "item"))
		if list.Size == 0 {
			s.note("A rule that reads it finds nothing on it until you add items.")
		}
	})
}

type listsSet struct{ listItems }

func (c listsSet) Run(s *session) error {
	items, err := c.read(s)
	if err != nil {
		return err
	}
	list, err := s.api.PutList(s.ctx, c.Name, items)
	if err != nil {
		return err
	}
	return s.reportSize(list)
}

type listsAdd struct{ listItems }

func (c listsAdd) Run(s *session) error {
	items, err := c.read(s)
	if err != nil {
		return err
	}
	return s.changeList(c.Name, wire.ListChange{Add: items})
}

type listsRemove struct{ listItems }

func (c listsRemove) Run(s *session) error {
	if c.File == "" && len(c.Items) == 0 {
		return lists.remove(s, c.Name)
	}
	unwanted, err := c.read(s)
	if err != nil {
		return err
	}
	return s.changeList(c.Name, wire.ListChange{Remove: unwanted})
}
