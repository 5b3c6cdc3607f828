package cli

import (
	"errors"
	"net/http"
	"path"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestATokenIsShownOnceAndWorksUntilItIsRemoved(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	secret := strings.TrimSpace(sh.ok("tokens add ci", "not shown again")) // standard output has only the token
	sh.Must(sh.With(secret).Try(http.MethodGet, "/v1/me", nil))

	sh.ok("tokens rename ci nightly", "Renamed it to nightly")
	if listed := sh.ok("tokens", "nightly", "(in use) First token"); strings.Contains(listed, secret) {
		t.Errorf("the list has the secret:\n%s", listed)
	}
	sh.exits(1, "tokens remove ci")
	sh.ok("tokens remove nightly")
	if err := sh.With(secret).Try(http.MethodGet, "/v1/me", nil); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("a removed token gives %v", err)
	}
}

func TestBrowsersAreSignedOutByNameOrAllAtOnce(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	for _, browser := range []string{"Firefox", "Safari", "Edge"} {
		link := hosttest.Call[wire.SignInLink](ada.Caller, http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "ada"})
		_, err := sh.Service.Accounts.SignIn(t.Context(), path.Base(link.URL), domain.SessionToken, browser)
		sh.Must(err)
	}
	sh.exits(2, "tokens signout", "either name a browser or give --all")
	sh.ok("tokens signout firefox")
	if listed := sh.ok("tokens browsers", "Safari", "Edge"); strings.Contains(listed, "Firefox") {
		t.Errorf("Firefox is still signed in:\n%s", listed)
	}
	sh.ok("tokens signout --all")
	sh.ok("tokens browsers", "No browser is signed in")
}
