package cli

import (
	"context"

	"feedme/shared/client"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

type exportCommand struct {
	Config  exportConfig  `cmd:"" help:"Print your whole set-up as YAML, without secrets."`
	OPML    exportOPML    `cmd:"" name:"opml" help:"Print your feeds as OPML, for any feed reader."`
	Ratings exportRatings `cmd:"" help:"Print your ratings, or as the operator a team's, as a rating log."`
}

func (exportCommand) Help() string {
	return `Examples:

  feedme export config > feedme.yaml
  feedme export opml > subscriptions.opml
  feedme export ratings > ratings.jsonl
  feedme export ratings --operator > team.jsonl`
}

// exportFlags is userFlags for a command whose output has one format.
type exportFlags struct{ asUser }

func (f exportFlags) ProvideSession(ctx context.Context, con *console) (*session, error) {
	return userFlags{asUser: f.asUser}.ProvideSession(ctx, con)
}

type exportOPML struct{ exportFlags }

func (exportOPML) Run(s *session) error {
	file, err := s.api.ExportOPML(s.ctx)
	if err != nil {
		return err
	}
	_, err = s.out.Write(file)
	return err
}

type exportRatings struct{ teamFlags }

func (exportRatings) Run(s *session) error {
	entries, err := readLong(s, "Reading ratings", 0, func(options client.ListOptions) ([]wire.Entry, error) {
		return s.api.Ratings(s.ctx, options)
	})
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		s.note("There are no ratings yet.")
	}
	return eval.WriteLog(s.out, entries)
}
