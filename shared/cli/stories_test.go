package cli

import (
	"testing"

	"feedme/shared/host/hosttest"
)

func TestAStoryIsListedPartedAndTurnedOff(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	first := hosttest.Tell(ada, "Courier", hosttest.FirstTelling)
	hosttest.Tell(ada, "Herald", hosttest.SecondTelling)

	sh.ok("story last", "Courier", "Herald")
	sh.ok("why last", "Story of "+first.ID)
	sh.ok("story last --not-same", "on its own")
	sh.exits(exitFailure, "story last --not-same", "not a later telling")

	sh.ok("feeds set Herald --every-telling")
	sh.ok("feeds show Herald", "Every telling yes")
	sh.ok("export config", "every_telling: true")
	sh.ok("settings set --no-every-telling", "Every telling no")
	sh.pipe("settings:\n  every_telling: true\n").ok("apply -", "every_telling")
	if got := hosttest.Tell(ada, "Gazette", hosttest.ThirdTelling); got.Story != "" {
		t.Errorf("it joined the story of %s", got.Story)
	}
}
