package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/accounts"
	"feedme/shared/wire"
)

var ids = regexp.MustCompile(`\b[0-9a-z]{20}\b|\?.*|#.*`)

// crawl follows every link of the deployment from its home page, and returns the pages. Of those that differ
// only in their alert or their query, it takes a few.
func crawl(c client) []page {
	var pages []page
	seen, alike := map[string]bool{}, map[string]int{}
	for queue := []string{c.app.URL + "/"}; len(queue) > 0; queue = queue[1:] {
		p := c.get(queue[0]).is(http.StatusOK)
		if !strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
			continue
		}
		pages = append(pages, p)
		for _, a := range elements(p.root, "a") {
			address, _, _ := strings.Cut(p.resolve(attr(a, "href")), "#")
			if kind := ids.ReplaceAllString(address, ""); strings.HasPrefix(address, c.app.URL) && !seen[address] && alike[kind] < 8 {
				seen[address], queue = true, append(queue, address)
				alike[kind]++
			}
		}
	}
	return pages
}

const hostile = `"'><img src=x onerror=alert(1)><script>alert(2)</script>`

// hostileAccount has markup in every text that a feed, a sender or a teammate controls.
func hostileAccount(a *hosttest.App) hosttest.User {
	u := a.NewUser(wire.NewUser{Name: hostile, Admin: true})
	a.NewUser(wire.NewUser{Name: "#" + hostile, Channel: true})
	destination, _ := u.Destination(domain.Webhook)
	u.Do(http.MethodPatch, "/v1/destinations/"+destination.ID, wire.DestinationChange{Name: new(hostile)})
	u.Rule("has(title, `"+hostile+"`)", domain.Deliver)
	request := wire.NewSubscription{URL: newFeed(a, hostile, hostile).URL}
	request.Topics = &[]string{hostile}
	u.Subscribe(request)
	inbox := u.Inbox(hostile)
	for _, address := range []string{"javascript:alert(3)", " JaVaScRiPt:alert(4)", "data:text/html,<script>alert(5)</script>", "https://example.org/" + hostile} {
		// Whether a push with such a link is refused or cleaned is not the pages' concern.
		_ = inbox.Try(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "Linked", URL: address})
	}
	inbox.Push(wire.PushedAlert{Title: hostile, Summary: hostile, Author: hostile, Tags: []string{hostile}, Attributes: map[string]domain.Value{hostile[:20]: domain.Text(hostile)}})
	u.Rate(u.Latest().ID, domain.Down)
	return u
}

func TestOutsideTextStaysText(t *testing.T) {
	c := signIn(hostileAccount(hosttest.New(t)))
	c.get("/").shows(hostile)
	query := url.QueryEscape(hostile)
	for _, p := range append(crawl(c), c.get("/?q="+query+"&verdict="+query), c.get("/rules/new?when="+query)) {
		for _, n := range elements(p.root) {
			if (n.Data == "script" || n.Data == "img") && !strings.HasPrefix(attr(n, "src"), "/static/") || n.Data == "style" {
				t.Errorf("%s has a stray <%s>", p.url, n.Data)
			}
			for _, a := range n.Attr {
				if a.Key == "style" || strings.HasPrefix(a.Key, "on") || strings.Contains(a.Val, "ZgotmplZ") {
					t.Errorf("%s has %s=%q", p.url, a.Key, a.Val)
				}
			}
			if href := attr(n, "href"); n.Data == "a" && !strings.HasPrefix(p.resolve(href), c.app.URL) && (!strings.HasPrefix(href, "http") || attr(n, "rel") != "noreferrer") {
				t.Errorf("%s links to %q with rel %q", p.url, href, attr(n, "rel"))
			}
		}
	}
}

// postTargets lists where the forms of some pages post to.
func postTargets(pages []page) map[string]bool {
	targets := map[string]bool{}
	for _, p := range pages {
		for _, button := range elements(p.root, "button") {
			if attr(button, "type") == "button" || attr(button, "formmethod") == "get" {
				continue
			}
			if form := formOf(p.root, button); attr(form, "method") == "post" {
				action, own := attribute(button, "formaction")
				if !own {
					action = attr(form, "action")
				}
				targets[p.resolve(action)] = true
			}
		}
	}
	return targets
}

func TestOnlyOurOwnFormsChangeAnything(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 2)
	c := signIn(u)
	before := c.get("/settings/export").body
	pages := crawl(c)
	targets := postTargets(pages)
	if len(pages) < 30 || len(targets) < 40 {
		t.Fatalf("the crawl found only %d pages and %d forms", len(pages), len(targets))
	}
	form := url.Values{"name": {"x"}, "confirm": {u.Name}, "budget": {"9"}, "hours": {"24"}}
	for target := range targets {
		c.get(target + "?" + form.Encode())
		c.post(target, form, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
		c.post(target, form, "Sec-Fetch-Site", "same-site").is(http.StatusForbidden)
		c.post(target, form, "Origin", "http://elsewhere.example").is(http.StatusForbidden)
		newClient(a).post(target, form).is(http.StatusUnauthorized)
	}
	a.Drain()
	equal(t, "the export is unchanged", c.get("/settings/export").body == before, true)
	for _, p := range pages {
		equal(t, "the referrer policy", p.header.Get("Referrer-Policy"), "same-origin")
		equal(t, "a strict policy", strings.HasPrefix(p.header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self'; style-src 'self';"), true)
		newClient(a).get(p.url.String()).is(http.StatusUnauthorized)
	}
}

func TestAnotherUsersThingsAreNotFound(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 1)
	owner, other := signIn(u), signIn(a.User("mallory"))
	before := owner.get("/settings/export").body
	private := regexp.MustCompile(`/(alerts|destinations|rules|sources|tokens|as)/[0-9a-z]{8,}|/team/[0-9a-z]+(/delete)?$`)
	shared := regexp.MustCompile(`/(team/(invite|channels))$`)
	pages, tried := crawl(owner), 0
	for _, p := range pages {
		if private.MatchString(p.url.Path) && !strings.HasSuffix(p.url.Path, "/team/"+other.get("/settings").ownID()) {
			other.get(p.url.String()).is(http.StatusNotFound)
			tried++
		}
	}
	form := url.Values{"name": {"x"}, "confirm": {u.Name}, "thumb": {"up"}, "when": {"true"}, "position": {"2"}, "alert": {u.Latest().ID}, "mode": {"auto"}, "timing": {"daily"}}
	for target := range postTargets(pages) {
		if private.MatchString(target) && !shared.MatchString(target) && !strings.Contains(target, other.get("/settings").ownID()) {
			if status := other.post(target, form).status; status != http.StatusNotFound {
				t.Errorf("POST %s: status %d", target, status)
			}
			tried++
		}
	}
	other.post("/team/invite", url.Values{"person": {"eve"}}).is(http.StatusForbidden)
	equal(t, "tried enough", tried > 40, true)
	equal(t, "the export is unchanged", owner.get("/settings/export").body == before, true)
}

// ownID reads the signed-in person's id from their settings.
func (p page) ownID() string {
	return strings.TrimPrefix(attr(p.named("a", "Change your name"), "href"), "/team/")
}

func TestFormsNeverLeadToAnotherSite(t *testing.T) {
	a := hosttest.New(t)
	u, _, _ := delivered(a, harbour)
	c := signIn(u)
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	id := u.Latest().ID
	for back, want := range map[string]string{
		"/?verdict=hold": "/?verdict=hold", "//evil.example": "/", `/\evil.example`: "/", "/\t/evil.example": "/", "https://evil.example": "/", "/.//evil.example": "/evil.example",
	} {
		equal(t, back, c.post("/alerts/"+id+"/up", url.Values{"back": {back}}).header.Get("Location"), want+"#alert-"+id)
	}
}

func TestSignInTakesAPressAndWorksOnce(t *testing.T) {
	a := hosttest.New(t)
	a.NewUser(wire.NewUser{Name: "ada", Invite: true})
	c, address := newClient(a), signInLink(a, "ada")
	c.get(address).shows("Welcome to FeedMe")
	c.get("/").is(http.StatusUnauthorized).shows("feedme signin-link")
	c.post(address, nil, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	c.get(address).press("Sign in as ada", "zone", "Asia/Tokyo").shows("What should FeedMe watch?")
	equal(t, "the browser's zone", fieldsOf(c.get("/settings").root).Get("zone"), "Asia/Tokyo")
	newClient(a).post(address, nil).is(http.StatusUnauthorized).shows("was used or has expired")
	c.get(address).shows("You are still signed in")

	home, err := url.Parse(a.URL)
	a.Must(err)
	stolen := newClient(a)
	stolen.http.Jar.SetCookies(home, c.http.Jar.Cookies(home))
	stolen.get("/settings").is(http.StatusOK)
	c.get("/settings").press("Sign out").is(http.StatusUnauthorized)
	stolen.get("/settings").is(http.StatusUnauthorized)
}

func TestSessionCookieOverHTTPS(t *testing.T) {
	a := hosttest.New(t, func(c *host.Config) { c.BaseURL = "https://feedme.example" })
	answer := httptest.NewRecorder()
	a.Handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, signInLink(a, "ada"), nil))
	cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie"))
	a.Must(err)
	if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") {
		t.Errorf("the cookie is %+v", cookie)
	}
}

func TestAssetsAreCompressedAndKept(t *testing.T) {
	c := newClient(hosttest.New(t))
	script := attr(elements(c.get("/").root, "script")[0], "src")
	plain, packed := c.send(http.MethodGet, script, "", "Accept-Encoding", "identity"), c.send(http.MethodGet, script, "", "Accept-Encoding", "br, gzip")
	equal(t, "encodings", plain.header.Get("Content-Encoding")+"|"+packed.header.Get("Content-Encoding"), "|gzip")
	equal(t, "unpacked", c.get(script).body, plain.body)
	equal(t, "kept", strings.Contains(plain.header.Get("Cache-Control"), "immutable"), true)
	equal(t, "another version's", c.get("/static/old/script.js").header.Get("Cache-Control"), "no-store")
}

func TestOddInputIsRefused(t *testing.T) {
	a := hosttest.New(t)
	u, destination, _ := delivered(a, harbour)
	c, long := signIn(u), strings.Repeat("x", 3000)
	for _, path := range []string{"/nowhere", "/?cursor=" + long, "/alerts/" + long, "/sources/" + u.ID + long, "/inboxes/" + long, "/as/" + long + "/", "/destinations/" + destination.ID + "?cursor=%00"} {
		c.get(path).is(http.StatusNotFound)
	}
	for _, path := range []string{"/alerts/" + long + "/up", "/alerts/" + long + "/open", "/alerts/" + long, "/inboxes/" + long + "/token"} {
		c.post(path, url.Values{"ms": {"5"}, "thumb": {"up"}}).is(http.StatusNotFound)
	}
	c.get(accounts.SignInPath + long).shows("You are still signed in")
	c.post("/sources", url.Values{"source": {long}}).is(http.StatusNotFound)
	c.post("/sources", url.Values{"url": {strings.Repeat("x", 300<<10)}}).is(http.StatusRequestEntityTooLarge).shows("256 KiB")
	c.post("/filter/budget", url.Values{"budget": {"NaN"}}).is(http.StatusUnprocessableEntity)
}
