package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"feedme/shared/host/local"
	"feedme/shared/wire"
)

func TestLoginOnTheServersMachineIsOneWord(t *testing.T) {
	sh := newShell(t)
	sh.exits(1, "status", `run "feedme login"`)
	sh.exits(1, "login", `start one with "feedme serve"`)
	data, err := dataFolder{}.path()
	sh.Must(err)
	sh.Must(os.MkdirAll(data, 0o700))
	sh.Must(local.SaveAddress(data, sh.URL))
	sh.Must(os.WriteFile(filepath.Join(data, "operator-token"), []byte(sh.Operator.Client.Token), 0o600))

	sh.ok("login", "as admin")
	sh.ok("login")
	if got := jsonOf[[]wire.Token](sh, "tokens"); len(got) != 1 {
		t.Errorf("two logins left %d tokens", len(got))
	}
	path, _ := loginPath()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the saved login is %v, %v", info, err)
	}

	elsewhere := sh.Receiver()
	t.Setenv("FEEDME_URL", elsewhere.URL)
	sh.exits(1, "status", "you logged in at "+sh.URL)
	sh.exits(1, "login")
	sh.exits(1, "queues", "operator's token")
	if got := elsewhere.Requests(); len(got) > 0 {
		t.Errorf("another address was sent %v", got)
	}
}

func TestLogoutRevokesOnlyATokenThatLoginMade(t *testing.T) {
	sh := newShell(t)
	ada := sh.User("ada")
	sh.pipe("wrong").exits(1, "login "+sh.URL, "not an API token")
	sh.pipe(ada.Token+"\n").ok("login "+sh.URL+"/", "as ada")
	link := sh.ok("users link")
	sh.ok("logout")

	sh.ok("login "+link, "as ada")
	sh.exits(1, "login "+link, "was used")
	saved, err := readLogin()
	sh.Must(err)
	sh.ok("logout")
	sh.exits(1, "status", "not logged in")

	t.Setenv("FEEDME_URL", sh.URL)
	t.Setenv("FEEDME_TOKEN", saved.Token)
	sh.exits(1, "status", `revoked; run "feedme login" again`)
	t.Setenv("FEEDME_TOKEN", ada.Token)
	sh.ok("status")
}

func TestOnlyAFirstLoginTakesThisMachinesTimeZone(t *testing.T) {
	sh := newShell(t)
	t.Setenv("FEEDME_URL", sh.URL)
	logIn := func(name, machineZone, want string) {
		t.Helper()
		link, err := sh.Operator.Client.SignInLink(t.Context(), wire.SignInRequest{User: name})
		sh.Must(err)
		t.Setenv("TZ", machineZone)
		sh.ok("login "+link.URL, "Your time zone is "+want+".")
	}
	logIn("admin", "Europe/Berlin", "Europe/Berlin")
	logIn("admin", "Asia/Tokyo", "Europe/Berlin")

	sh.ok("users add bob")
	logIn("bob", "Etc/UTC", "Europe/Berlin") // as the admin who invited him
}
