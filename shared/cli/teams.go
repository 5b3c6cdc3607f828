package cli

import (
	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

var teams = collection[wire.Team]{
	noun:    "team",
	command: "teams",
	keys:    func(t wire.Team) []string { return []string{t.ID, t.Name} },
	list:    client.Client.Teams,
	delete:  client.Client.DeleteTeam,
}

type teamsCommand struct {
	operatorFlags
	List   teamsList   `cmd:"" default:"withargs" help:"List the teams."`
	Add    teamsAdd    `cmd:"" help:"Make a team."`
	Set    teamsSet    `cmd:"" help:"Change a team's settings."`
	Remove teamsRemove `cmd:"" help:"Delete a team that has no users."`
}

func (teamsCommand) Help() string {
	return `A team learns together, and sees nothing of any other.

Examples:

  feedme teams add research
  feedme teams set research --history-days 365`
}

type teamsList struct{}

func (teamsList) Run(s *session) error {
	return teams.table(s, "There are no teams.", "ID\tNAME*\tJUDGE\tHISTORY", func(t wire.Team) []any {
		return []any{t.ID, t.Name, t.Judge, text.Plural(t.HistoryDays, "day")}
	})
}

type teamsAdd struct {
	Name string `arg:"" help:"The team's name."`
}

func (c teamsAdd) Run(s *session) error {
	team, err := s.api.CreateTeam(s.ctx, wire.Named{Name: c.Name})
	if err != nil {
		return err
	}
	return report(s, team, func(t wire.Team) {
		s.say("Added the team %s (%s).", t.Name, t.ID)
		s.note("To give it an admin, run: feedme users add NAME --admin --team %s", shellWord(t.Name, t.ID))
	})
}

type oneTeam struct {
	Team string `arg:"" help:"A name or an id."`
}

type teamsSet struct {
	oneTeam
	Name        *string       `help:"A new name."`
	Judge       *domain.Judge `enum:"feedme,nb,pnb,cnb" help:"The model whose score decides: ${enum}."`
	HistoryDays *int          `placeholder:"90" help:"How long alerts that arrive from now on are kept."`
}

func (c teamsSet) Run(s *session) error {
	change := wire.TeamChange{Name: c.Name, Judge: c.Judge, HistoryDays: c.HistoryDays}
	team, err := teams.findToChange(s, c.Team, change)
	if err != nil {
		return err
	}
	team, err = s.api.ChangeTeam(s.ctx, team.ID, change)
	if err != nil {
		return err
	}
	return report(s, team, func(t wire.Team) {
		s.say("%s is judged by %s, and keeps %s of history.", t.Name, t.Judge, text.Plural(t.HistoryDays, "day"))
	})
}

type teamsRemove struct{ oneTeam }

func (c teamsRemove) Run(s *session) error { return teams.remove(s, c.Team) }
