package cli

import (
	"cmp"
	"errors"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

var sources = collection[wire.Source]{
	noun:    "shared feed or inbox",
	command: "feeds shared",
	keys:    func(source wire.Source) []string { return []string{source.ID, source.Title, source.URL} },
	list:    client.Client.Sources,
}

type feedsImport struct {
	File string `arg:"" help:"An OPML file, or - for standard input."`
}

func (c feedsImport) Run(s *session) error {
	file, err := s.readFile(c.File, domain.MaxOPMLBytes)
	if err != nil {
		return err
	}
	imported, err := s.api.ImportOPML(s.ctx, file)
	if err != nil {
		return err
	}
	return report(s, imported, s.imported)
}

func (s *session) imported(result wire.Imported) {
	for _, skipped := range result.Skipped {
		s.say("Skipped %s: %s", cmp.Or(skipped.Title, skipped.URL), skipped.Why)
	}
	s.say("Added %s.", text.Plural(result.Added, "feed"))
	if result.Added > 0 {
		s.note("Their present entries go to the history, and only new ones are delivered.")
	}
}

type feedsShared struct{}

func (feedsShared) Run(s *session) error {
	const columns = "ID\tKIND\tFOLLOWED\tPRIVATE\tTITLE*\tADDRESS*"
	return sources.table(s, "Your team has no feeds or inboxes yet.", columns, func(source wire.Source) []any {
		return []any{source.ID, source.Kind, source.Subscribed, source.Private, source.Title, source.URL}
	})
}

type feedsJoin struct {
	Sources []string `arg:"" name:"source" optional:"" help:"A title, an address or an id."`
	All     bool     `help:"Every shared feed, but no inbox."`
}

func (c feedsJoin) Validate() error {
	if c.All == (len(c.Sources) > 0) {
		return errors.New(`name what to follow, or give --all; "feedme feeds shared" lists the choices`)
	}
	return nil
}

func (c feedsJoin) Run(s *session) error {
	if c.All {
		joined, err := s.api.JoinShared(s.ctx)
		if err != nil {
			return err
		}
		return report(s, joined, s.imported)
	}
	found, err := sources.findAll(s, c.Sources)
	if err != nil {
		return err
	}
	return each(s, "Joining", found, sources.name, func(source wire.Source) (wire.Subscription, error) {
		return s.api.Subscribe(s.ctx, wire.NewSubscription{Source: source.ID})
	}, func(sub wire.Subscription) { s.say("Following %s.", sub.Title) })
}
