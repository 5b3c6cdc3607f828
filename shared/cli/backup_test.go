package cli

import (
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func TestBackupRestoreAndCheck(t *testing.T) {
	sh := newShell(t)
	t.Chdir(t.TempDir())
	grace := sh.become("grace")
	grace.Inbox("builds").Push(wire.PushedAlert{Title: "Build failed", Author: "Kim"})
	grace.Rate(grace.Latest().ID, domain.Up)
	sh.ok("check", "agree with 1 rating")
	tally := table.Item{Key: table.Key{Partition: "default/tally/author:kim", Sort: "-"}, Counters: domain.Tally{"u": 4}}
	grace.App.Must(grace.App.Table.Transact(t.Context(), table.Write{Action: table.Add, Item: tally}))
	sh.exits(1, "check", "author:kim u 5 1", "disagree with 1 count")
	sh.ok("backup feedme.jsonl.gz", "holds secrets")
	sh.exits(1, "restore feedme.jsonl.gz", "in use")
	sh.exits(1, "backup nowhere/feedme.jsonl.gz", "cannot write in")

	t.Setenv("FEEDME_URL", hosttest.New(t).URL)
	sh.exits(1, "restore missing.gz", "missing.gz")
	sh.ok("restore feedme.jsonl.gz", "Restored")
	sh.ok("check", "agree with 1 rating")
	sh.ok("history", "Build failed")
}
