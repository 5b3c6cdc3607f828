package cli

import (
	"context"
	"net/http"

	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

type exportCommand struct {
	Config  exportConfig  `cmd:"" help:"Print your destinations, feeds and rules as YAML, without secrets."`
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
	file, err := s.Raw(s.ctx, http.MethodGet, "/v1/opml", nil)
	if err == nil {
		_, err = s.out.Write(file)
	}
	return err
}

type exportRatings struct{ teamFlags }

func (exportRatings) Run(s *session) error {
	entries, err := listLong[wire.Entry](s, "Reading ratings", "/v1/ratings"+inTeam(s.team), 0)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		s.note("There are no ratings yet.")
	}
	return eval.WriteLog(s.out, entries)
}
