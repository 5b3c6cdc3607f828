package store_test

import (
	"math"
	"net/http"
	"net/url"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func deleteRow(a *hosttest.App, partition, sort string) {
	key := table.Key{Partition: partition, Sort: sort}
	store.Must(a.Table.Write(a.T.Context(), table.Write{Action: table.Delete, Item: table.Item{Key: key}}))
}

func migrateFromFormat2(a *hosttest.App) {
	stamp := store.Encode(table.Key{Partition: "*/format", Sort: "-"}, 2)
	store.Must(a.Table.Write(a.T.Context(), table.Write{Item: stamp}))
	a.Must(a.Store.CheckFormat(a.T.Context()))
	a.Advance(5 * time.Minute)
}

func TestHalfRemovedSubscriptionsOfFormat2AreMended(t *testing.T) {
	a := hosttest.New(t)
	ada, bob := a.User("ada"), a.User("bob")
	inbox := ada.Inbox("builds", bob)
	deleteRow(a, ada.Team+"/subscriptions/"+ada.ID, inbox.ID) // unlisted, and delivers
	deleteRow(a, bob.Team+"/followers/"+inbox.ID, bob.ID)     // listed, and does not deliver
	site := a.Receiver()
	site.Answer(hosttest.RSSHandler(hosttest.RSSItem("old")))
	kept := ada.Subscribe(wire.NewSubscription{URL: site.URL + "/kept"})
	gone := ada.Subscribe(wire.NewSubscription{URL: site.URL + "/gone"})
	a.Drain()
	deleteRow(a, ada.Team+"/subscriptions/"+ada.ID, kept.Source)
	deleteRow(a, ada.Team+"/subscriptions/"+ada.ID, gone.Source)
	deleteRow(a, ada.Team+"/sources", gone.Source)
	before := len(ada.History())

	migrateFromFormat2(a)
	if sources := hosttest.List[wire.Source](bob.Caller, "/v1/sources"); len(sources) != 1 {
		t.Errorf("a feed that nobody follows is left: %+v", sources)
	}
	again := bob.Subscribe(wire.NewSubscription{URL: gone.URL})
	site.Answer(hosttest.RSSHandler(hosttest.RSSItem("new")))
	bob.Do(http.MethodPost, "/v1/subscriptions/"+again.ID+"/refresh", nil)
	a.Advance(time.Minute)
	inbox.Push(wire.PushedAlert{Title: "Pushed"})
	if got := len(ada.History()) - before; got != 0 {
		t.Errorf("Ada follows nothing, and got %d alerts", got)
	}
	if title := bob.Latest().Title; title != "Pushed" {
		t.Errorf("Bob follows the inbox, and his latest is %q", title)
	}
}

func TestAVideoOfFormat2IsStillFoundByItsLink(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	ada.Inbox("videos").Push(wire.PushedAlert{Title: "A talk", URL: "https://www.youtube.com/watch?v=abc"})
	items, _, err := a.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	for _, item := range store.Must(items, err) {
		if store.Describe(item.Key).KindName == "bylink" { // format 2 had it in a partition that is not read now
			deleteRow(a, item.Partition, item.Sort)
		}
	}

	migrateFromFormat2(a)
	if !store.Must(a.Store.Indexed(t.Context(), domain.User{Team: ada.Team, ID: ada.ID})) {
		t.Error("the indexing has not ended")
	}
	if found := hosttest.List[domain.Item](ada.Caller, "/v1/alerts?q="+url.QueryEscape("youtu.be/abc")); len(found) != 1 {
		t.Errorf("the search finds %+v", found)
	}
}
