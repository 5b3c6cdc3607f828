package cli

import (
	"fmt"

	"feedme/shared/internal/text"
	"feedme/shared/service/backup"
)

type checkCommand struct{ operatorFlags }

func (checkCommand) Help() string {
	return `It changes nothing, and the deployment keeps serving. The exit code is 1 if a count differs.

Examples:

  feedme check
  feedme check --data /var/lib/feedme --json`
}

func (checkCommand) Run(s *session) error {
	found, err := backup.Check(s.ctx, backup.Remote{Client: s.api})
	if err != nil {
		return err
	}
	err = report(s, found, func(backup.Report) {
		const columns = "TEAM\tFEATURE*\tCOUNTER\tSTORED\tSUM OF RATINGS"
		printTable(s.console, found.Differences, columns, func(d backup.Difference) []any {
			return []any{d.Team, d.Tally, d.Counter, d.Stored, d.Sum}
		})
		if len(found.Differences) == 0 {
			s.say("The counts of %s agree with %s.",
				text.Plural(found.Tallies, "feature"), text.Plural(found.Ratings, "rating"))
		}
		if found.Busy > 0 {
			s.note("Users were rating, so the counts of %s could not be checked. Run it again at a quieter time.",
				text.Plural(found.Busy, "feature"))
		}
	})
	if err == nil && len(found.Differences) > 0 {
		err = fmt.Errorf("the ratings disagree with %s; a backup restored to a new deployment has them rebuilt",
			text.Plural(len(found.Differences), "count"))
	}
	return err
}
