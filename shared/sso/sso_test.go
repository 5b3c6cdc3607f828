package sso_test

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"feedme/shared/domain"
	"feedme/shared/sso"
	"feedme/shared/sso/ssotest"
)

// authorize goes to the provider as a browser would, and returns the query that it is sent back with.
func authorize(t *testing.T, provider *sso.Provider, attempt sso.Attempt) url.Values {
	t.Helper()
	address, err := provider.Address(t.Context(), attempt)
	if err != nil {
		t.Fatal(err)
	}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	back, err := response.Location()
	if err != nil || back.Path != sso.CallbackPath {
		t.Fatalf("the provider answered %s, to %v", response.Status, back)
	}
	return back.Query()
}

func signIn(t *testing.T, company ssotest.Provider, settings sso.Settings, user mockoidc.User) (sso.Identity, error) {
	t.Helper()
	company.QueueUser(user)
	provider := sso.New(settings, "http://127.0.0.1", time.Now)
	attempt := sso.NewAttempt()
	return provider.Identify(t.Context(), attempt, authorize(t, provider, attempt))
}

// described is a person with some claims in their ID token, and others at the userinfo endpoint.
type described struct{ token, info jwt.MapClaims }

func (described) ID() string { return "subject" }

func (d described) Userinfo([]string) ([]byte, error) {
	info := jwt.MapClaims{"sub": d.ID()}
	maps.Copy(info, d.info)
	return json.Marshal(info)
}

func (d described) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{}
	encoded, _ := json.Marshal(base)
	err := json.Unmarshal(encoded, &all)
	maps.Copy(all, d.token)
	return all, err
}

func TestOnlyTheNamedDomainsAndGroupsGetIn(t *testing.T) {
	company := ssotest.Start(t)
	settings := company.Settings()
	settings.Groups = []sso.Admission{{Name: "sre", Team: "ops"}}
	settings.Domains = append(settings.Domains, sso.Admission{Name: "kit.example", Team: "lab"})
	address := func(email string, verified any) jwt.MapClaims {
		return jwt.MapClaims{"email": email, "email_verified": verified}
	}
	for name, c := range map[string]struct {
		person described
		team   string
	}{
		"a verified address":         {described{token: address("Ada@Example.COM", true)}, "default"},
		"verified, as a string":      {described{token: address("ada@kit.example", "true")}, "lab"},
		"unverified":                 {described{token: address("ada@example.com", false)}, ""},
		"unverified, as a string":    {described{token: address("ada@example.com", "false")}, ""},
		"not said to be verified":    {described{token: jwt.MapClaims{"email": "ada@example.com"}}, ""},
		"a longer domain":            {described{token: address("ada@notexample.com", true)}, ""},
		"a subdomain":                {described{token: address("ada@guests.example.com", true)}, ""},
		"the domain before the @":    {described{token: address(`"ada@example.com"@other.example`, true)}, ""},
		"a letter that looks alike":  {described{token: address("ada@\u212Ait.example", true)}, ""},
		"a group":                    {described{token: jwt.MapClaims{"groups": []string{"all", "sre"}}}, "ops"},
		"one group, as a string":     {described{token: jwt.MapClaims{"groups": "sre"}}, "ops"},
		"another group":              {described{token: jwt.MapClaims{"groups": []string{"sres"}}}, ""},
		"an address in the userinfo": {described{info: address("ada@example.com", true)}, "default"},
		"a group before a domain":    {described{address("ada@example.com", true), jwt.MapClaims{"groups": "sre"}}, "ops"},
		"another address's flag":     {described{jwt.MapClaims{"email": "ada@example.com"}, address("ada@other.example", true)}, ""},
	} {
		identity, err := signIn(t, company, settings, c.person)
		if identity.Team != c.team || (c.team == "") != errors.Is(err, domain.ErrForbidden) {
			t.Errorf("%s: joins %q with error %v, want %q", name, identity.Team, err, c.team)
		}
	}
}

func TestAnIdentityOutlastsItsNameAndAddress(t *testing.T) {
	company := ssotest.Start(t)
	renamed, namesake := ssotest.Employee("countess"), ssotest.Employee("ada")
	renamed.Subject, namesake.Subject = namesake.Subject, "someone else"
	var ids []string
	for _, person := range []mockoidc.User{ssotest.Employee("ada"), renamed, namesake} {
		identity, err := signIn(t, company, company.Settings(), person)
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, identity.ID)
	}
	if ids[0] != ids[1] || ids[0] == ids[2] {
		t.Errorf("Ada, Ada renamed and her namesake are %q", ids)
	}
}

func TestAnAnswerIsGoodOnlyForItsOwnAttempt(t *testing.T) {
	company := ssotest.Start(t)
	provider := sso.New(company.Settings(), "http://127.0.0.1", time.Now)
	for name, c := range map[string]struct {
		change func(*sso.Attempt)
		want   error
	}{
		"no attempt":       {func(a *sso.Attempt) { *a = sso.Attempt{} }, sso.ErrStale},
		"another state":    {func(a *sso.Attempt) { a.State += "x" }, sso.ErrStale},
		"another nonce":    {func(a *sso.Attempt) { a.Nonce += "x" }, sso.ErrProvider},
		"another verifier": {func(a *sso.Attempt) { a.Verifier += "x" }, sso.ErrProvider},
		"its own":          {func(*sso.Attempt) {}, nil},
	} {
		attempt := sso.NewAttempt()
		answer := authorize(t, provider, attempt)
		c.change(&attempt)
		if _, err := provider.Identify(t.Context(), attempt, answer); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestATokenForSomeoneElseIsRefused(t *testing.T) {
	company := ssotest.Start(t)
	for name, person := range map[string]described{
		"another client":   {token: jwt.MapClaims{"aud": "another"}},
		"another issuer":   {token: jwt.MapClaims{"iss": "https://other.example"}},
		"expired":          {token: jwt.MapClaims{"exp": 1000}},
		"another's claims": {info: jwt.MapClaims{"sub": "another"}},
	} {
		if _, err := signIn(t, company, company.Settings(), person); !errors.Is(err, sso.ErrProvider) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAWrongSecretIsNamedButNotQuoted(t *testing.T) {
	company := ssotest.Start(t)
	settings := company.Settings()
	settings.ClientSecret = "last-years-secret"
	_, err := signIn(t, company, settings, ssotest.Employee("ada"))
	if err == nil || !strings.Contains(err.Error(), "id and secret") || strings.Contains(err.Error(), "last-years") {
		t.Errorf("got %v", err)
	}
}

func TestSettingsAreReadAsPeopleTypeThem(t *testing.T) {
	read := func(name, value string) (sso.Settings, error) {
		env := map[string]string{
			sso.IssuerVariable: "https://id.example.com ", sso.ClientIDVariable: "feedme", sso.SecretVariable: "s\n",
			sso.DomainsVariable: " @Example.com, example.org = Research,",
		}
		env[name] = value
		return sso.ReadSettings(func(name string) string { return env[name] })
	}
	got, err := read(sso.GroupsVariable, "On call=ops")
	want := sso.Settings{
		Issuer: "https://id.example.com", ClientID: "feedme", ClientSecret: "s", SessionLife: 24 * time.Hour,
		Domains: []sso.Admission{{Name: "example.com", Team: "default"}, {Name: "example.org", Team: "Research"}},
		Groups:  []sso.Admission{{Name: "On call", Team: "ops"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
	for _, mistake := range [][2]string{
		{sso.IssuerVariable, "http://id.example.com"},
		{sso.IssuerVariable, "https://id.example.com/.well-known/openid-configuration"},
		{sso.ClientIDVariable, ""},
		{sso.DomainsVariable, ""},
		{sso.DomainsVariable, "*"},
		{sso.DomainsVariable, "example.com example.org"},
		{sso.SessionVariable, "1d"},
		{sso.RequiredVariable, "yes please"},
	} {
		if _, err := read(mistake[0], mistake[1]); err == nil || !strings.Contains(err.Error(), mistake[0]) {
			t.Errorf("%s=%q: got %v", mistake[0], mistake[1], err)
		}
	}
}
