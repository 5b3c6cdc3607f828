package cli

import (
	"feedme/shared/internal/text"
	"feedme/shared/service/backup"
)

type backupCommand struct {
	File string `arg:"" type:"path" help:"Where to write. A file that is there is replaced once the new one is whole."`
	operatorFlags
}

func (backupCommand) Help() string {
	return `The deployment keeps serving. The file has every team's data, with feed credentials and webhook secrets in the clear, so only you can read it.

Examples:

  feedme backup feedme.jsonl.gz
  feedme backup --data /var/lib/feedme /srv/backups/feedme.jsonl.gz`
}

// copied is the result of a backup or a restore.
type copied struct {
	File    string `json:"file"`
	Records int    `json:"records"`
}

func (c backupCommand) Run(s *session) error {
	records, err := backup.Save(s.ctx, backup.Remote{Client: s.api}, c.File)
	if err != nil {
		return err
	}
	return report(s, copied{c.File, records}, func(copied) {
		s.say("Saved %s from %s in %s. Keep it safe: it holds secrets.",
			text.Plural(records, "record"), s.api.BaseURL, c.File)
	})
}
