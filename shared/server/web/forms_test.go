package web_test

import (
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/web"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// withoutRedirects returns a client with the same cookies that stops at a redirect.
func (c client) withoutRedirects() client {
	stop := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.http = &http.Client{Jar: c.http.Jar, CheckRedirect: stop}
	return c
}

func (p page) reload() page {
	p.t.Helper()
	return p.get(p.url.String())
}

// Here most forms are refused. That they also redirect when they succeed is checked by the client of every other
// test, and by render, which fails on a POST.
func TestEveryPostRouteRedirects(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	wildcard := regexp.MustCompile(`\{.*?\}`)
	for _, route := range web.PostRoutes() {
		for who, c := range map[string]client{"signed in": signIn(u), "signed out": newClient(a)} {
			answer := c.withoutRedirects().post(wildcard.ReplaceAllString(route, "x"), nil)
			if answer.status != http.StatusSeeOther {
				t.Errorf("POST %s, %s: status %d", route, who, answer.status)
				continue
			}
			if status := c.get(answer.header.Get("Location")).status; status == http.StatusMethodNotAllowed {
				t.Errorf("POST %s, %s: it leads to no page", route, who)
			}
		}
	}
}

// A browser would otherwise put old values into a form after Back, beside text that tells of other values.
func TestEveryFormTurnsOffTheBrowsersRestoring(t *testing.T) {
	tags := regexp.MustCompile(`<form\b[^>]*>`)
	err := fs.WalkDir(web.Files, "templates", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(web.Files, path)
		for _, tag := range tags.FindAllString(string(source), -1) {
			if !strings.Contains(tag, `autocomplete="off"`) {
				t.Errorf(`%s: add autocomplete="off" to %s`, path, tag)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestASecretIsShownOnceAndAReloadKeepsItValid(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	made := signIn(u).get("/settings").press("Make a token", "token", "Backups")
	made.reload().lacks(made.secret()).shows("Backups")
	equal(t, "tokens, with the first", len(hosttest.List[wire.Token](a.With(made.secret()), "/v1/tokens")), 2)
}

func TestASecretWaitsEncryptedAndForAnyProcess(t *testing.T) {
	var config host.Config
	a := hosttest.New(t, func(c *host.Config) { config = *c })
	c := signIn(a.User("ada"))
	answer := c.withoutRedirects().post("/settings/tokens", url.Values{"token": {"Backups"}})
	items, _, err := a.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	a.Must(err)

	c.http.Transport = handlerTransport{host.New(config).Handler}
	token := c.get(answer.header.Get("Location")).secret()
	a.With(token).Do(http.MethodGet, "/v1/me", nil)
	for _, item := range items {
		if strings.Contains(string(item.Data), token) {
			t.Errorf("%v holds the token", item.Key)
		}
	}
}

func TestARefusedFormKeepsAllThatWasTyped(t *testing.T) {
	a := hosttest.New(t)
	settings := signIn(a.User("ada")).get("/settings").press("Save", "check_ins", "on")
	long := strings.Repeat("<", 80<<10)
	refused := settings.press("Save", "zone", long, "check_ins", "").is(http.StatusUnprocessableEntity)
	equal(t, "the page", refused.url.Path, "/settings")
	equal(t, "the text is kept", fieldsOf(refused.root).Get("zone") == long, true)
	equal(t, "the box stays unticked", fieldsOf(refused.root).Has("check_ins"), false)
	refused.reload().is(http.StatusOK)
}

func TestSavingChangesOnlyWhatTheUserChanged(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	sub := u.Subscribe(wire.NewSubscription{URL: newFeed(a, "Town News", "A story").URL})
	path := "/v1/subscriptions/" + sub.ID
	u.Do(http.MethodPatch, path, wire.SubscriptionChange{Topics: &[]string{`Law, "order"`}})
	stale := signIn(u).get("/sources/" + sub.ID)
	u.Do(http.MethodPatch, path, wire.SubscriptionChange{Mode: new(domain.Shadow), Edits: new(true)})

	refused := stale.press("Save", "title", "Local", "interval", "soon").is(http.StatusUnprocessableEntity)
	saved := refused.press("Save", "interval", "")
	saved.press("Save", "topics", fieldsOf(saved.root).Get("topics")+", town")
	sub = hosttest.Call[wire.Subscription](u.Caller, http.MethodGet, path, nil)
	equal(t, "the title", sub.Title, "Local")
	equal(t, "the mode", sub.Mode, domain.Shadow)
	equal(t, "edits", sub.Edits, true)
	equal(t, "the topics", strings.Join(sub.Topics, "|"), `Law, "order"|town`)
}

func TestAMemberIsOfferedOnlyWhatTheyMayDo(t *testing.T) {
	a := hosttest.New(t)
	admin, _ := livedIn(a, 1)
	member := a.User("member")
	admin.Inbox("Deploys", member).Push(harbour)
	admin.Do(http.MethodPatch, "/v1/users/%23security", wire.UserChange{Managers: &[]string{member.ID}})
	member.Do(http.MethodPost, "/v1/sources/join", nil)
	a.Drain()
	c := signIn(member)
	for target := range postTargets(crawl(c)) { // which fails on a link that is refused
		if strings.HasSuffix(target, "/signout") {
			continue
		}
		form := url.Values{"confirm": {"#security"}, "name": {"x"}, "person": {"x"}, "channel": {"x"}}
		if answer := c.post(target, form); answer.status == http.StatusForbidden {
			t.Errorf("%s is offered and refused: %s", target, textOf(answer.root))
		}
	}
}

func TestAnAddressWithoutASchemeWorksOrIsToldSo(t *testing.T) {
	a := hosttest.New(t)
	c := signIn(a.User("ada"))
	bare := strings.TrimPrefix(newFeed(a, "Town News", "A story").URL, "http://")
	c.get("/sources").press("Add feed", "url", bare).is(http.StatusUnprocessableEntity).shows("http://")
	c.get("/destinations").press("Add", "address", bare).is(http.StatusUnprocessableEntity).shows("https://")
}
