package feeds_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func TestSubscribingDoesNotReadTheTeamsOtherFeeds(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	readsToJoin := func(name string) float64 {
		user := f.User(name)
		f.Drain()
		before := f.Table.Usage().ReadUnits
		user.Subscribe(wire.NewSubscription{URL: f.Sub.URL})
		f.Drain()
		return f.Table.Usage().ReadUnits - before
	}
	readsToJoin("al") // the first to join writes the entry's key for duplicates, which the others then read
	few, file := readsToJoin("bo"), "<opml>"
	for i := range 100 {
		file += fmt.Sprintf(`<outline xmlUrl="%s/%d/%s"/>`, f.Site.URL, i, strings.Repeat("a", 1000))
	}
	if report := importOPML(f.Ada, file+"</opml>"); report.Added != 100 {
		t.Fatalf("got %+v", report)
	}
	if many := readsToJoin("cy"); many != few {
		t.Errorf("subscribing took %v read units in a team with one feed, and %v with 101", few, many)
	}
}

func TestAMovedFeedIsFoundAfterARestoreAndLeavesNothingBehind(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	site := f.Site
	for range 2 {
		home := f.Receiver()
		home.Answer(hosttest.RSSHandler(hosttest.RSSItem("a")))
		site.Answer(http.RedirectHandler(home.URL+"/new", http.StatusMovedPermanently).ServeHTTP)
		f.Refresh()
		site = home
	}
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), f.Service.Operator, &file)
	f.Must(err)
	restored := hosttest.New(t)
	_, err = backup.Restore(t.Context(), restored.Service.Operator, bytes.NewReader(file.Bytes()))
	f.Must(err)

	for _, a := range []*hosttest.App{f.App, restored} {
		ada := hosttest.User{Caller: a.With(f.Ada.Token)}
		if sub := ada.Subscribe(wire.NewSubscription{URL: site.URL + "/new"}); sub.ID != f.Sub.ID {
			t.Errorf("the new address gave %+v", sub)
		}
		ada.Do(http.MethodDelete, "/v1/subscriptions/"+f.Sub.ID, nil)
		if rows, err := a.Table.Query(t.Context(), table.Range{Partition: f.Ada.Team + "/moved"}); err != nil || len(rows) > 0 {
			t.Errorf("left behind: %v, %v", rows, err)
		}
	}
}
