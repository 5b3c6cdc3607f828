package learning_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
	"feedme/shared/wire/phrase"
)

func addExamples(u hosttest.User, file string) wire.ExamplesAdded {
	u.App.T.Helper()
	u.App.SetClock(u.App.Now().Add(time.Second))
	return hosttest.Call[wire.ExamplesAdded](u.Caller, http.MethodPost, "/v1/examples", []byte(file))
}

func expectExamples(u hosttest.User, query string, want ...string) {
	u.App.T.Helper()
	var got []string
	for _, example := range hosttest.List[domain.Example](u.Caller, "/v1/examples"+query) {
		got = append(got, example.Title)
	}
	if !slices.Equal(got, want) {
		u.App.T.Errorf("the examples of %s are %q, want %q", u.Name, got, want)
	}
}

func TestExamplesAreAddedOnceAndBelongToTheirOwner(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	bob := a.User("bob")
	addExamples(ada, "Sleep and memory")
	got := addExamples(ada, "@misc{a, title={Sleep and {Memory}}}\n@misc{b, title={Café tools}}\n@misc{c, year=1}")
	if want := "Added 1 example. “Café tools”. You had 1 already. Left out 1 with no title or summary."; phrase.ExamplesAdded(got) != want || got.Total != 2 {
		t.Errorf("got %+v, want %+v", got, want)
	}
	a.Drain()
	expectExamples(ada, "", "Café tools", "Sleep and memory")
	expectExamples(ada, "?q=CAFE", "Café tools")
	expectExamples(ada, "?q=tools,+caf%C3%A9", "Café tools")
	expectExamples(bob, "")
	expectExamples(bob, "/export")
	if counts := ada.Counts(""); counts != (wire.Counts{}) {
		t.Errorf("examples were counted as ratings: %+v", counts)
	}

	newest := "/v1/examples/" + hosttest.List[domain.Example](ada.Caller, "/v1/examples")[0].ID
	if err := bob.Try(http.MethodDelete, newest, nil); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("removing someone else's example: %v", err)
	}
	ada.Do(http.MethodDelete, newest, nil)
	bob.Do(http.MethodDelete, "/v1/examples", nil)
	expectExamples(ada, "", "Sleep and memory")
}

func TestAnImportThatWouldPassTheLimitAddsNothing(t *testing.T) {
	ada := hosttest.New(t).User("ada")
	var file strings.Builder
	for i := range domain.MaxExamples - 1 {
		fmt.Fprintln(&file, "example", i)
	}
	addExamples(ada, file.String())
	err := ada.Try(http.MethodPost, "/v1/examples", []byte("one more\ntwo more"))
	if !errors.Is(err, domain.ErrTooLarge) || !strings.Contains(err.Error(), "you have 4999") {
		t.Errorf("got %v", err)
	}
	if got := addExamples(ada, "example 1\none more"); got.Added != 1 || got.Total != domain.MaxExamples {
		t.Errorf("got %+v", got)
	}
	expectExamples(ada, "?q=example+499", "example 499", "example 1499", "example 2499", "example 3499", "example 4499",
		"example 4990", "example 4991", "example 4992", "example 4993", "example 4994", "example 4995", "example 4996",
		"example 4997", "example 4998")
	ada.Do(http.MethodDelete, "/v1/examples", nil)
	expectExamples(ada, "")
}

func TestExamplesAreErasedWithTheirOwner(t *testing.T) {
	a := hosttest.New(t)
	a.User("bob")
	ada := a.User("ada")
	addExamples(ada, "Zanzibar mergers")
	a.Drain()
	a.Operator.Do(http.MethodDelete, "/v1/users/"+ada.ID, nil)
	a.Advance(11 * time.Minute)
	items, _, err := a.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	a.Must(err)
	for _, item := range items {
		if strings.Contains(strings.ToLower(string(item.Data)), "zanzibar") {
			t.Errorf("%v still has the example", item.Key)
		}
	}
}
