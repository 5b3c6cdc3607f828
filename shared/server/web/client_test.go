package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"feedme/shared/host/hosttest"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// client is a browser without script: it keeps cookies, follows links and submits forms.
type client struct {
	t    testing.TB
	app  *hosttest.App
	http *http.Client
}

func newClient(a *hosttest.App) client {
	jar, err := cookiejar.New(nil)
	a.Must(err)
	return client{a.T, a, &http.Client{Jar: jar}}
}

func signInLink(a *hosttest.App, name string) string {
	link, err := a.Service.Accounts.SignInLink(a.T.Context(), auth.Caller{Operator: true}, wire.SignInRequest{User: name})
	a.Must(err)
	return link.URL
}

func signIn(u hosttest.User) client {
	c := newClient(u.App)
	c.get(signInLink(u.App, u.Name)).press("Sign in as")
	return c
}

type page struct {
	client
	url    *url.URL
	status int
	header http.Header
	body   string
	root   *html.Node
}

// send makes a request, with headers given as names and values in turn.
func (c client) send(method, address, body string, headers ...string) page {
	c.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = c.app.URL + address
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, address, strings.NewReader(body))
	c.app.Must(err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := c.http.Do(request)
	c.app.Must(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	c.app.Must(err)
	if response.StatusCode >= http.StatusInternalServerError {
		c.t.Fatalf("%s %s: status %d", method, address, response.StatusCode)
	}
	answersPost := response.Request.Method == http.MethodPost && response.StatusCode != http.StatusForbidden
	if answersPost && strings.Contains(string(content), "<!doctype") {
		c.t.Fatalf("POST %s was answered with a page, which a reload would post again", address)
	}
	root, err := html.Parse(strings.NewReader(string(content)))
	c.app.Must(err)
	return page{c, response.Request.URL, response.StatusCode, response.Header, string(content), root}
}

func (c client) get(address string) page { c.t.Helper(); return c.send(http.MethodGet, address, "") }

func (c client) post(address string, form url.Values, headers ...string) page {
	c.t.Helper()
	return c.send(http.MethodPost, address, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html")...)
}

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, name string) string { value, _ := attribute(n, name); return value }

func elements(root *html.Node, tags ...string) []*html.Node {
	return slices.DeleteFunc(slices.Collect(root.Descendants()), func(n *html.Node) bool {
		return n.Type != html.ElementNode || len(tags) > 0 && !slices.Contains(tags, n.Data)
	})
}

func textOf(root *html.Node) string {
	var all strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			all.WriteString(n.Data)
		}
	}
	return strings.Join(strings.Fields(all.String()), " ")
}

func (p page) resolve(reference string) string {
	p.t.Helper()
	if reference == "" {
		return p.url.String()
	}
	base, err := p.url.Parse(attr(elements(p.root, "base")[0], "href"))
	p.app.Must(err)
	address, err := base.Parse(reference)
	p.app.Must(err)
	return address.String()
}

// named finds the first link or button whose label has some text.
func (p page) named(tag, label string) *html.Node {
	p.t.Helper()
	for _, n := range elements(p.root, tag) {
		if strings.Contains(attr(n, "aria-label")+textOf(n), label) {
			return n
		}
	}
	p.t.Fatalf("%s has no %s named %q in: %s", p.url.Path, tag, label, textOf(p.root))
	return nil
}

func (p page) follow(label string) page {
	p.t.Helper()
	return p.get(p.resolve(attr(p.named("a", label), "href")))
}

// press submits a button's form, with fields given as names and values in turn typed over what it holds.
func (p page) press(label string, typed ...string) page {
	p.t.Helper()
	button := p.named("button", label)
	form := formOf(p.root, button)
	values := fieldsOf(form)
	for pair := range slices.Chunk(typed, 2) {
		if !slices.ContainsFunc(elements(form), func(n *html.Node) bool { return attr(n, "name") == pair[0] }) {
			p.t.Fatalf("the form of %q has no field %q", label, pair[0])
		}
		values.Set(pair[0], pair[1])
	}
	if name := attr(button, "name"); name != "" {
		values.Set(name, attr(button, "value"))
	}
	action, own := attribute(button, "formaction")
	if !own {
		action = attr(form, "action")
	}
	if attr(form, "method") != "post" || attr(button, "formmethod") == "get" {
		address, fragment, _ := strings.Cut(p.resolve(action), "#")
		return p.get(address + "?" + values.Encode() + "#" + fragment)
	}
	return p.post(p.resolve(action), values)
}

func formOf(root, button *html.Node) *html.Node {
	forms := elements(root, "form")
	return forms[slices.IndexFunc(forms, func(form *html.Node) bool {
		if id := attr(button, "form"); id != "" {
			return attr(form, "id") == id
		}
		return slices.Contains(elements(form), button)
	})]
}

func fieldsOf(form *html.Node) url.Values {
	values := url.Values{}
	for _, n := range elements(form, "input", "select", "textarea") {
		value, given := attribute(n, "value")
		switch kind := attr(n, "type"); {
		case kind == "checkbox" || kind == "radio":
			if _, checked := attribute(n, "checked"); !checked {
				continue
			} else if !given {
				value = "on"
			}
		case n.Data == "textarea" && n.FirstChild != nil:
			value = n.FirstChild.Data
		case n.Data == "select":
			for i, option := range elements(n, "option") {
				if _, selected := attribute(option, "selected"); selected || i == 0 {
					if value, given = attribute(option, "value"); !given {
						value = textOf(option)
					}
				}
			}
		}
		values.Add(attr(n, "name"), value)
	}
	return values
}

// shows checks that the page has each piece of text.
func (p page) shows(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(textOf(p.root), text) {
			p.t.Fatalf("%s (%d) does not show %q in: %s", p.url.Path, p.status, text, textOf(p.root))
		}
	}
	return p
}

func (p page) lacks(text string) page {
	p.t.Helper()
	if strings.Contains(textOf(p.root), text) {
		p.t.Fatalf("%s shows %q", p.url.Path, text)
	}
	return p
}

func (p page) is(status int) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d: %s", p.url.Path, p.status, status, textOf(p.root))
	}
	return p
}

// secret returns the first thing that the page offers to copy.
func (p page) secret() string { p.t.Helper(); return textOf(p.named("button", "Copy").PrevSibling) }

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// handlerTransport sends a client's requests straight to a handler.
type handlerTransport struct{ handler http.Handler }

func (h handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.handler.ServeHTTP(recorder, request)
	response := recorder.Result()
	response.Request = request
	return response, nil
}
