package cli

import (
	"strings"
	"testing"
)

func TestEndingAManagementOffersToReplaceSecrets(t *testing.T) {
	sh := newShell(t)
	sh.User("bob")
	sh.User("cyd")
	sh.become("ada")
	sh.ok("users add ops --channel --managers ada,bob,cyd --operator --url " + sh.URL)
	old := sh.ok("destinations add --kind feed --as ops")

	sh.ok("users set ops --managers ada,cyd", "feedme users replace-secrets ops")
	sh.exits(1, "users replace-secrets ops", "add --yes")
	replaced := strings.Fields(sh.ok("users replace-secrets ops --yes", "has a new address"))
	if address := replaced[len(replaced)-1]; !strings.HasPrefix(address, sh.URL) || strings.Contains(old, address) {
		t.Errorf("the new address is %q", address)
	}

	remove := "users remove cyd --operator --url " + sh.URL
	sh.exits(1, remove, "They may hold the secrets of ops")
	sh.ok(remove+" --yes --replace-tokens", "of the channel ops are void", "has a new address")
}
