package web_test

import (
	"errors"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/sso"
	"feedme/shared/sso/ssotest"
	"feedme/shared/wire"
)

// company is a deployment with a provider, on one clock.
type company struct {
	*hosttest.App
	provider ssotest.Provider
}

func newCompany(t *testing.T, change func(*sso.Settings)) company {
	provider := ssotest.Start(t)
	settings := provider.Settings()
	change(&settings)
	a := hosttest.New(t, func(c *host.Config) { c.SSO = settings })
	a.SetClock(provider.Now())
	return company{a, provider}
}

func optional(*sso.Settings)   {}
func required(s *sso.Settings) { s.Required = true }

func (c company) pass(d time.Duration) {
	c.provider.FastForward(d)
	c.SetClock(c.Now().Add(d))
}

// through presses a button that leads to the provider, and signs in there.
func (c company) through(p page, button string, person mockoidc.User) page {
	p.t.Helper()
	c.provider.QueueUser(person)
	return p.press(button).follow("Continue")
}

func (c company) signIn(person mockoidc.User) page {
	return c.through(newClient(c.App).get("/"), "Sign in with your company", person)
}

func (c company) people() []wire.User { return hosttest.List[wire.User](c.Operator, "/v1/users") }

func TestAnEmployeeJoinsOnceAndAStrangerNever(t *testing.T) {
	c := newCompany(t, optional)
	c.signIn(ssotest.Employee("ada")).shows("a new account here, under the name ada")
	again := c.through(newClient(c.App).get("/rules?x=1"), "Sign in with your company", ssotest.Employee("ada"))
	equal(t, "the page after signing in", again.shows("Signed in as ada").url.RequestURI(), "/rules?x=1")

	stranger := ssotest.Employee("eve")
	stranger.Email = "eve@example.org"
	c.signIn(stranger).is(http.StatusForbidden).shows("do not include eve@example.org").get("/").is(http.StatusUnauthorized)
	if people := c.people(); len(people) != 1 || people[0].Admin || !people[0].Linked {
		t.Errorf("the team is %+v", people)
	}
}

func TestAGroupJoinsItsOwnTeam(t *testing.T) {
	c := newCompany(t, func(s *sso.Settings) { s.Groups = []sso.Admission{{Name: "sre", Team: "Ops"}} })
	c.signIn(ssotest.Employee("ada", "sre")).shows(`the team "Ops", which does not exist`)
	c.Operator.Do(http.MethodPost, "/v1/teams", wire.Named{Name: "ops"})
	c.signIn(ssotest.Employee("ada", "sre")).shows("Signed in as ada")
	c.signIn(ssotest.Employee("ada")).shows("Signed in as ada").lacks("a new account")
	equal(t, "people in ops", len(hosttest.List[wire.User](c.Operator, "/v1/users?team=ops")), 1)
	equal(t, "people in the default team", len(c.people()), 0)
}

func TestANameOrAddressTakesNoAccountOver(t *testing.T) {
	c := newCompany(t, optional)
	ada := c.NewUser(wire.NewUser{Name: "ada", Admin: true})
	c.User("ada@example.com")
	namesake := c.signIn(ssotest.Employee("ada")).shows("a new account")
	namesake.get("/team").lacks("Invite someone")

	own := signIn(ada)
	c.through(own.get("/settings"), "Link my company", ssotest.Employee("ada")).shows("already signs in as")
	c.through(own.get("/settings"), "Link my company", ssotest.Employee("lovelace")).shows("Your account is linked")
	own.get("/settings").press("Sign out everywhere else")
	c.signIn(ssotest.Employee("lovelace")).get("/team").shows("Invite someone")

	c.through(own.get("/settings"), "Link another", ssotest.Employee("countess")).shows("Your account is linked")
	c.signIn(ssotest.Employee("lovelace")).shows("a new account")
}

func TestAnAnswerServesOnlyTheBrowserAndSessionThatAsked(t *testing.T) {
	c := newCompany(t, optional)
	leaving := newClient(c.App).get("/").press("Sign in with your company")
	newClient(c.App).get(attr(leaving.named("a", "Continue"), "href")).is(http.StatusForbidden).shows("start it again")

	browser := signIn(c.User("ada"))
	linking := browser.get("/settings").press("Link my company")
	browser.get(signInLink(c.App, c.User("bob").Name)).press("Sign in as")
	linking.follow("Continue").is(http.StatusForbidden)
	browser.post("/sso/link", nil, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	for _, person := range c.people() {
		equal(t, person.Name+" being linked", person.Linked, false)
	}
}

func TestNoSignInLinkOrTokenOutlastsTheCompanysWord(t *testing.T) {
	c := newCompany(t, optional)
	laptop := c.signIn(ssotest.Employee("ada"))
	script := c.With(laptop.get("/settings").press("Make a token", "token", "script").secret())
	c.pass(23 * time.Hour)
	phone := newClient(c.App).get(laptop.get("/settings").press("Make a sign-in link").secret()).press("Sign in as")
	spare := phone.get("/settings").press("Make a sign-in link").secret()

	c.pass(time.Hour)
	laptop.get("/").is(http.StatusUnauthorized)
	phone.get("/").is(http.StatusUnauthorized)
	newClient(c.App).get(spare).is(http.StatusUnauthorized)
	if err := script.Try(http.MethodGet, "/v1/me", nil); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("after a day the token gives %v", err)
	}

	wayBack := newClient(c.App).get(signInLink(c.App, "ada")).press("Sign in as").shows("Signed in as ada")
	c.pass(24 * time.Hour)
	wayBack.get("/").is(http.StatusUnauthorized)
}

func TestWhereItIsRequiredOnlyTheOperatorsLinkGetsAround(t *testing.T) {
	c := newCompany(t, required)
	admin := c.NewUser(wire.NewUser{Name: "admin", Admin: true})
	invitation := signIn(admin).get("/team").press("Make an invitation", "person", "Grace").secret()
	err := c.With("").Try(http.MethodPost, "/v1/signin", wire.SignIn{Token: path.Base(invitation), Name: "shell"})
	if !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("trading an invitation for an API token gives %v", err)
	}
	invited := newClient(c.App).get(invitation).press("Sign in as").is(http.StatusUnauthorized).shows("Link your account")
	invited.post("/settings/tokens", map[string][]string{"token": {"early"}}).is(http.StatusUnauthorized)
	grace := c.through(invited, "Link my company", ssotest.Employee("hopper")).shows("Signed in as Grace").lacks("early")
	script := c.With(grace.press("Make a token", "token", "script").secret())

	c.pass(24 * time.Hour)
	if err := script.Try(http.MethodGet, "/v1/me", nil); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("after a day the token gives %v", err)
	}
	admin.Do(http.MethodGet, "/v1/me", nil) // an account that was never linked, as a program's is
	c.signIn(ssotest.Employee("hopper")).shows("Signed in as Grace")
	script.Do(http.MethodGet, "/v1/me", nil)
}

func TestARemovedPersonComesBackWithNothing(t *testing.T) {
	c := newCompany(t, optional)
	c.signIn(ssotest.Employee("ada"))
	c.Operator.Do(http.MethodDelete, "/v1/users/ada", nil)
	c.signIn(ssotest.Employee("ada")).shows("a new account")
	c.Advance(11 * time.Minute)
	c.provider.FastForward(11 * time.Minute)
	c.signIn(ssotest.Employee("ada")).shows("Signed in as ada").lacks("a new account")
}

func TestTwoFirstSignInsAtOnceMakeOneAccount(t *testing.T) {
	c := newCompany(t, optional)
	var browsers sync.WaitGroup
	for range 4 {
		browsers.Go(func() {
			identity := sso.Identity{ID: "ada", Names: []string{"Ada", "ada@example.com"}, Team: domain.DefaultTeam}
			if _, err := c.Service.Accounts.SignInAs(t.Context(), identity, "A browser"); err != nil {
				t.Error(err)
			}
		})
	}
	browsers.Wait()
	equal(t, "people", len(c.people()), 1)
}

func TestWithoutAProviderThereIsNoCompanySignIn(t *testing.T) {
	browser := newClient(hosttest.New(t))
	browser.get("/").lacks("company")
	browser.get(sso.CallbackPath + "?code=x&state=").is(http.StatusUnauthorized).shows("no passwords")
}
