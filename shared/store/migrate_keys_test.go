package store_test

import (
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/internal/webaddr"
	"feedme/shared/store"
	"feedme/shared/wire"
)

func TestAKeyThatFormat2OverlookedIsHidden(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	for path, hidden := range map[string]bool{
		"/u/Zq4Lm_9xKd2Rt7-Vb1/rss":        true,
		"/u/5d41402abc4b2a76b9719d91/rss":  false, // format 2 saw this key, so its owner shared it
		"/u/Zq4Lm_9xKd2Rt7-Vb1/rss?key=12": false,
		"/news/rss":                        false,
	} {
		sub := f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + path, SubscriptionChange: wire.SubscriptionChange{Shared: true}})
		read := func() domain.Source { return store.Must(f.Store.Source(t.Context(), f.Ada.Team, sub.Source)).Value }
		store.Must(store.MigrateKeys(t.Context(), f.Store, read(), ""))
		if got := webaddr.HasHiddenKey(read()); got != hidden {
			t.Errorf("%s: hidden is %v", path, got)
		}
	}
}
