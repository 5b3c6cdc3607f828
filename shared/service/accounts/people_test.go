package accounts_test

import (
	"errors"
	"net/http"
	"path"
	"testing"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/accounts"
	"feedme/shared/wire"
)

func spendLink(a *hosttest.App, url string) (hosttest.Caller, error) {
	in := wire.SignIn{Token: path.Base(url), Name: "laptop"}
	signedIn, err := client.Call[wire.SignedIn](a.T.Context(), a.With("").Client, http.MethodPost, "/v1/signin", in)
	return a.With(signedIn.Token), err
}

func signInLink(c hosttest.Caller, user string) string {
	return hosttest.Call[wire.SignInLink](c, http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: user}).URL
}

func TestASignInLinkWorksOnceAndExpires(t *testing.T) {
	a := hosttest.New(t)
	url := signInLink(a.Operator, "admin")
	if err := a.With(path.Base(url)).Try(http.MethodGet, "/v1/me", nil); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("a link's token works as an API token: %v", err)
	}
	admin, err := spendLink(a, url)
	a.Must(err)
	if me := hosttest.Call[wire.Me](admin, http.MethodGet, "/v1/me", nil); me.Name != "admin" || !me.Admin || me.Invited {
		t.Errorf("the first user is %+v", me)
	}
	if _, err := spendLink(a, url); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("second use: %v", err)
	}
	url = signInLink(a.Operator, "admin")
	a.SetClock(a.Now().Add(accounts.SignInLife + time.Second))
	if _, err := spendLink(a, url); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("late use: %v", err)
	}
}

func TestAnAdminCannotSignInAsSomeoneWhoHasJoined(t *testing.T) {
	a := hosttest.New(t)
	admin := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	invited := hosttest.Call[wire.User](admin.Caller, http.MethodPost, "/v1/users", wire.NewUser{Name: "bob", Invite: true})
	_, err := spendLink(a, signInLink(admin.Caller, "bob"))
	a.Must(err)
	if _, err := spendLink(a, invited.SignInURL); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("a link made before joining: %v", err)
	}
	if err := admin.Try(http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "bob"}); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("a link asked for after joining: %v", err)
	}
}

func TestUserNamesAreUniqueWithinATeam(t *testing.T) {
	a := hosttest.New(t)
	a.User("Ada")
	bob := a.User("bob")
	if err := a.Operator.Try(http.MethodPost, "/v1/users", wire.NewUser{Name: " ada "}); !errors.Is(err, domain.ErrExists) {
		t.Errorf("creating: %v", err)
	}
	if err := bob.Try(http.MethodPatch, "/v1/users/bob", wire.UserChange{Name: new("ADA")}); !errors.Is(err, domain.ErrExists) {
		t.Errorf("renaming: %v", err)
	}
	if err := bob.Try(http.MethodPatch, "/v1/users/bob", wire.UserChange{Admin: new(true)}); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("making oneself an admin: %v", err)
	}
}

func TestATeamIsDeletedOnlyOnceEmpty(t *testing.T) {
	a := hosttest.New(t)
	team := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Ops"})
	inbox := a.NewUser(wire.NewUser{Name: "ada", Team: "ops"}).Inbox("ci")
	if err := a.Operator.Try(http.MethodDelete, "/v1/teams/"+team.ID, nil); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("with a user: %v", err)
	}
	a.Operator.Do(http.MethodDelete, "/v1/users/ada?team="+team.ID, nil)
	a.Operator.Do(http.MethodDelete, "/v1/teams/"+team.ID, nil)
	a.Drain()
	if teams := hosttest.List[wire.Team](a.Operator, "/v1/teams"); len(teams) != 0 {
		t.Errorf("left: %v", teams)
	}
	if err := inbox.Try(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "x"}); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("its inbox: %v", err)
	}
}

func TestARevokedTokenStopsAtOnce(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	token := hosttest.Call[wire.Token](ada.Caller, http.MethodPost, "/v1/tokens", wire.Named{Name: "script"})
	for _, listed := range hosttest.List[wire.Token](a.With(token.Token), "/v1/tokens") {
		if listed.Token != "" {
			t.Errorf("the secret of %q is shown again", listed.Name)
		}
	}
	ada.Do(http.MethodDelete, "/v1/tokens/"+token.ID, nil)
	if err := a.With(token.Token).Try(http.MethodGet, "/v1/me", nil); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("got %v", err)
	}
}
