package cli

import (
	"strings"
	"testing"

	"feedme/shared/sso"
	"feedme/shared/wire"
)

func TestAChannelGetsButtonsIsOpenedAndIsAudited(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	ops := ada.As(sh.NewUser(wire.NewUser{Name: "ops", Channel: true, Managers: []string{"ada"}}))
	add := "destinations add " + sh.Receiver().URL + " --kind slack --as ops --signing-secret "
	if said := sh.exits(1, add+"5f2c9d0a", "environment variable"); strings.Contains(said, "5f2c9d0a") {
		t.Errorf("it repeats the secret: %s", said)
	}
	sh.pipe("xoxb-123\n").exits(1, add+"-", "Signing Secret")
	sh.pipe("5f2c9d0a\n").ok(add+"-", "Buttons")
	if shown := sh.ok("destinations set slack --no-signing-secret --as ops"); strings.Contains(shown, "Buttons") {
		t.Errorf("without its secret it is %s", shown)
	}
	ops.Inbox("news").Push(wire.PushedAlert{Title: "A new release"})
	sh.ok("users set ops --open", "open channel")

	sh.become("bob")
	sh.ok("history --as ops", "A new release")
	sh.ok("history --as ops --source news", "A new release")
	sh.ok("rate last down --as ops")
	sh.ok("why last --as ops", "0 up, 1 down")
	sh.exits(1, "rules --as ops", "for its managers")
	sh.ok("audit --operator --url "+sh.URL, "(signing secret) in ops", "opened the history of ops")
}

func TestServeRefusesSingleSignOnThatNamesNobody(t *testing.T) {
	t.Setenv(sso.IssuerVariable, "http://127.0.0.1:9")
	t.Setenv(sso.ClientIDVariable, "feedme")
	serve := "serve --listen 127.0.0.1:0 --data " + t.TempDir()
	newShell(t).exits(1, serve, sso.DomainsVariable)
	t.Setenv(sso.DomainsVariable, "example.com")
	newShell(t).exits(1, serve, sso.SecretVariable)
}
