package cli

import (
	"testing"

	"feedme/shared/wire"
)

func TestAWebhookIsSaidToIgnoreQuietHoursUntilItIsCalm(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	const warning = "hook gets each alert at once, even in quiet hours"
	sh.ok("destinations add --name hook "+sh.Receiver().URL, warning)
	sh.ok("settings set --quiet-hours 22:00-07:00", warning)
	sh.exits(exitFailure, "destinations set hook --digest-only", "only a calm destination")
	if !jsonOf[wire.Destination](sh, "destinations set hook --calm --digest-only").DigestOnly {
		t.Error("--digest-only was not saved")
	}
}
