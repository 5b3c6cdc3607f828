package cli

import (
	"time"

	"feedme/shared/domain"
)

type auditCommand struct {
	teamFlags
	Limit uint `short:"n" default:"50" help:"The most to show, or 0 for all."`
}

func (auditCommand) Help() string {
	return `It takes an admin or the operator. The latest changes come first.

Examples:

  feedme audit
  feedme audit --team research -n 0 --json`
}

func (c auditCommand) Run(s *session) error {
	events, err := s.api.AuditLog(s.ctx, int(c.Limit))
	if err != nil {
		return err
	}
	return showTable(s, events, "The audit log is empty.", "TIME\tWHO*\tWHAT", func(event domain.Event) []any {
		return []any{event.At.Local().Format(time.DateTime), event.Who(), event.Text}
	})
}
