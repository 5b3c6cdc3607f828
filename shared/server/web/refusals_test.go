package web_test

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// records returns what the deployment has stored, apart from caches and what forms leave for the next page.
func records(a *hosttest.App) []table.Item {
	items, _, err := a.Table.Scan(a.T.Context(), table.Key{}, math.MaxInt)
	a.Must(err)
	return slices.DeleteFunc(items, func(item table.Item) bool {
		return store.Describe(item.Key).Kind.Backup == store.NotCopied
	})
}

// numbered returns some different words, with commas between.
func numbered(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprint("*word", i)
	}
	return strings.Join(words, ", ")
}

func isSecret(field *html.Node) bool {
	return attr(field, "type") == "password" || attr(field, "name") == "headers"
}

func typedFields(form *html.Node) []*html.Node {
	return slices.DeleteFunc(elements(form, "input", "textarea"), func(field *html.Node) bool {
		return slices.Contains([]string{"hidden", "checkbox", "radio", "file", "range"}, attr(field, "type"))
	})
}

// formWithAction returns what all of a page's forms with an action hold.
func (p page) formWithAction(action string) url.Values {
	values := url.Values{}
	for _, form := range elements(p.root, "form") {
		if attr(form, "action") == action {
			maps.Copy(values, fieldsOf(form))
		}
	}
	return values
}

// Each text field of each form in turn gets what few fields accept, while the rest of the form is changed validly.
func TestEveryRefusedFormChangesNothingAndKeepsWhatWasTyped(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 1)
	u.Destination(domain.Slack)
	u.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: products})
	c := signIn(u)
	tried := map[string]bool{}
	refusals := 0
	for _, p := range crawl(c) {
		for _, form := range elements(p.root, "form") {
			action := attr(form, "action")
			for _, field := range typedFields(form) {
				kind := anyID.ReplaceAllString(action, "/ID") + " " + attr(field, "name")
				if attr(form, "method") != "post" || tried[kind] || strings.HasPrefix(p.url.Path, "/as/") {
					continue
				}
				tried[kind] = true
				if p.refuses(form, attr(field, "name"), len(tried)) {
					refusals++
				}
			}
		}
	}
	if refusals < 30 {
		t.Errorf("only %d of %d fields were refused, so this shows little", refusals, len(tried))
	}
}

var anyID = regexp.MustCompile(`/[0-9a-z-]*[0-9][0-9a-z-]*`)

// refuses posts a form with one bad field. If that is refused, it checks what became of the records and the form.
func (p page) refuses(form *html.Node, badField string, round int) bool {
	action := attr(form, "action")
	typed := fieldsOf(form)
	for _, field := range typedFields(form) {
		switch name := attr(field, "name"); {
		case name == "url" && strings.HasSuffix(action, "sources"):
			typed.Set(name, newFeed(p.app, "Town News", "A story").URL)
		case name == "address" && strings.HasSuffix(action, "destinations"):
			typed.Set(name, p.app.Receiver().URL)
		case slices.Contains([]string{"name", "title", "topics", "team", "value", "items", "words"}, name):
			typed.Set(name, fmt.Sprint("typed", round))
		}
	}
	typed.Set(badField, numbered(100))
	p.app.Drain()
	before := records(p.app)
	answer := p.post(p.resolve(action), typed)
	if answer.status == http.StatusOK {
		return false
	}
	if !reflect.DeepEqual(before, records(p.app)) {
		p.t.Errorf("%s was refused for its %s, and changed records", action, badField)
	}
	shown := answer.formWithAction(action)
	for _, field := range elements(form, "input", "textarea", "select") {
		name := attr(field, "name")
		switch {
		case attr(field, "type") == "hidden":
		case isSecret(field):
			if shown.Get(name) != "" || typed.Get(name) != "" && !strings.Contains(answer.body, "again, since") {
				p.t.Errorf("%s shows its %s again, or does not say that it is gone", action, name)
			}
		case !slices.Equal(shown[name], typed[name]) && !ignoredInRule(name, typed):
			p.t.Errorf("%s was refused for its %s, and its %s went from %.40q to %.40q", action, badField, name, typed[name], shown[name])
		}
	}
	return true
}

// ignoredInRule reports whether a field is in an unused line of the rule editor, where nobody can type.
func ignoredInRule(name string, typed url.Values) bool {
	number, isValue := strings.CutPrefix(name, "value")
	return isValue && typed.Get("field"+number) == ""
}

func TestTooManyTopicsFollowNoFeed(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	address := newFeed(a, "Town News", "A story").URL
	refused := signIn(u).get("/sources").press("Add feed", "url", address, "topics", numbered(21), "username", "ada", "password", "sesame")
	refused.shows("at most 20 topics", "Enter the password again", "You follow nothing yet")

	followed := refused.press("Add feed", "topics", numbered(20), "username", "").shows("You follow “Town News”.")
	followed.press("Add feed", "url", address, "topics", "one more").shows("at most 20 topics")
	equal(t, "the topics", len(hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")[0].Topics), 20)
}
