package cli

import (
	"os"

	"feedme/shared/internal/text"
	"feedme/shared/service/backup"
)

type restoreCommand struct {
	File string `arg:"" type:"path" help:"A file that \"feedme backup\" wrote."`
	operatorFlags
}

func (restoreCommand) Help() string {
	return `The deployment must be running and not yet in use. If the restore is interrupted, run it again. Stop the old deployment first, or both will send alerts.

Examples:

  feedme restore feedme.jsonl.gz
  FEEDME_OPERATOR_TOKEN=... feedme restore --url https://feedme.example.com feedme.jsonl.gz`
}

func (c restoreCommand) Run(s *session) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	records, err := backup.Restore(s.ctx, backup.Remote{Client: s.api}, file)
	if err != nil {
		return err
	}
	return report(s, copied{c.File, records}, func(copied) {
		s.say("Restored %s to %s. Users' tokens work there now, and pending deliveries go out within a minute.",
			text.Plural(records, "record"), s.api.BaseURL)
	})
}
