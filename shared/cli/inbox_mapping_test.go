package cli

import (
	"net/http"
	"testing"

	"feedme/shared/wire"
)

func TestAnInboxIsMappedOnePartAtATime(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	inbox := ada.Inbox("jobs")
	push := func(run int) error {
		body := map[string]any{"job": map[string]any{"label": "backup", "run": run}}
		return inbox.Try(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", body)
	}
	if push(1) == nil {
		t.Fatal("a body without a title was accepted")
	}
	sh.ok("inboxes refused jobs", "backup")
	sh.exits(3, "status", "jobs", "feedme inboxes refused")
	sh.ok("inboxes map jobs --dry-run --title body.job.label --id body.run", "for the id, body.run, finds nothing")

	sh.ok(`inboxes map jobs --dry-run --title '"Ran " + body.job.label'`, "Ran backup")
	if push(1) == nil {
		t.Error("a dry run saved the mapping")
	}
	sh.ok("inboxes refused jobs --discard", "no refused request")
	sh.ok("status")
	sh.exits(1, "inboxes map jobs --title 'body.job.('")

	if push(1) == nil {
		t.Error("a mapping that was refused is in use")
	}
	sh.ok(`inboxes map jobs --title '"Ran " + body.job.label'`, "still waits", "--accept")
	sh.ok("inboxes map jobs --id body.job.run", "body.job.label", "body.job.run")
	for _, run := range []int{1, 1, 2} {
		sh.Must(push(run))
	}
	sh.Drain()
	if history := ada.History(); len(history) != 2 || history[0].Title != "Ran backup" {
		t.Errorf("two runs and a repeat gave %+v", history)
	}

	mapping := jsonOf[wire.Inbox](sh, "inboxes map jobs --clear --title body.job.label").Mapping
	if mapping.Title != "body.job.label" || mapping.ID != "" {
		t.Errorf("clearing left %+v", mapping)
	}
}
