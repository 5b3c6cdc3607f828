package store_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/store"
	"feedme/shared/wire"
)

var makeFixture = flag.Bool("make-fixture", false, "write the fixture of the present format version")

// A format's fixture is made until that format is released, and never after:
//
//	go test ./shared/store -run TestMakeFixture -make-fixture
func TestMakeFixture(t *testing.T) {
	if !*makeFixture {
		t.Skip("needs -make-fixture")
	}
	data, outside := t.TempDir(), &internet{}
	a := openFolder(t, data, hosttest.Start, outside)
	w := useEverything(a, outside)

	folder := fmt.Sprint("testdata/format", store.FormatVersion)
	a.Must(os.MkdirAll(folder, 0o755))
	store.Must(backup.Save(t.Context(), a.Service.Operator, filepath.Join(folder, "backup.jsonl.gz")))
	a.Must(a.Table.Close())
	for _, name := range []string{"table.db"} {
		var file bytes.Buffer
		zipped := store.Must(gzip.NewWriterLevel(&file, gzip.BestCompression))
		store.Must(zipped.Write(store.Must(os.ReadFile(filepath.Join(data, name)))))
		a.Must(errors.Join(zipped.Close(), os.WriteFile(filepath.Join(folder, name+".gz"), file.Bytes(), 0o644)))
	}
	a.Must(os.WriteFile(filepath.Join(folder, "witness.json"), append(store.Must(json.MarshalIndent(w, "", " ")), '\n'), 0o644))
}

// useEverything uses each feature that stores something. It leaves one delivery pending and one alert undecided.
func useEverything(a *hosttest.App, outside *internet) witness {
	ada, bob := a.NewUser(wire.NewUser{Name: "Ada", Admin: true}), a.User("Bob")
	ops := a.NewUser(wire.NewUser{Name: "Ops", Channel: true, Managers: []string{"Bob"}})
	a.Operator.Do(http.MethodPost, "/v1/teams", wire.Named{Name: "Another"})
	ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{
		MissBudget: new(0.0), TimeZone: new("Europe/Berlin"), Quiet: &domain.QuietHours{From: "22:00", Until: "07:00"},
		Digest:    &domain.Digest{At: "09:00", Weekday: "friday"},
		Interests: &domain.Interests{Words: []string{"comet"}, Authors: []string{"Kim"}, Topics: map[string]domain.TopicView{"space": {Liking: 6, Familiarity: 2}}},
	})
	hook := hosttest.Call[wire.Destination](ada.Caller, http.MethodPost, "/v1/destinations", map[string]any{"url": "https://app.example/hook", "track_opens": true})
	ada.Do(http.MethodPost, "/v1/destinations", wire.NewDestination{Kind: domain.Desktop})
	bob.Do(http.MethodPost, "/v1/destinations", map[string]any{"kind": "telegram", "url": "https://api.telegram.org/bot1:example/sendMessage", "chat_id": "1"})
	ada.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`title == "Build 1 passed"`), Action: new(domain.Hold), Expires: new(a.Now().AddDate(1, 0, 0))})
	ada.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`title == "Pending"`), Action: new(domain.Deliver), Destinations: &[]string{hook.ID}})
	ada.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"postgres", "open telemetry"}})
	ada.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`has(title, lists.stack)`), Action: new(domain.Deliver), Priority: new(domain.Critical)})
	ada.Do(http.MethodPost, "/v1/examples", []map[string]string{{"title": "A survey of comets", "summary": "Where they come from."}})

	outside.feed = presentEntry + departedEntry
	ada.Do(http.MethodPost, "/v1/subscriptions", map[string]any{"url": "https://news.example/feed", "topics": []string{"space"}, "edits": true, "interval_minutes": 5, "backlog": 2})
	ada.Subscribe(wire.NewSubscription{URL: "https://private.example/feed", SubscriptionChange: wire.SubscriptionChange{
		Title: new("Mine"), Timing: new(domain.Weekly), Credentials: &wire.Credentials{Username: "ada", Password: "example"},
	}})
	outside.feed = presentEntry
	a.Advance(20 * time.Minute)

	inbox := ada.Inbox("builds", bob)
	for i := range 4 {
		inbox.Push(wire.PushedAlert{
			ID: fmt.Sprint(i), Title: fmt.Sprintf("Build %d %s", i, []string{"failed", "passed"}[i%2]), Author: "Kim", Tags: []string{"ci"},
			Summary: "The nightly build has ended.", URL: fmt.Sprint("https://ci.example/builds/", i), Published: a.Now(),
			Attributes: map[string]domain.Value{"branch": domain.Text("main"), "minutes": domain.Number(12.5), "nightly": domain.Flag(true), "jobs": domain.List("test", "lint")},
		})
		bob.Rate(bob.Latest().ID, domain.Thumb(1-i%2*2))
		ada.Do(http.MethodPut, "/v1/alerts/"+ada.Latest().ID+"/rating", map[string]any{"rating": 1 - i%2*2, "feedback": map[string]any{"novel": 4, "topics": []string{"ci"}}})
	}
	bob.Rate(bob.Latest().ID, domain.Withdrawn)
	for _, item := range ada.History()[4:] {
		ada.Do(http.MethodPost, "/v1/alerts/"+item.ID+"/open", nil)
	}
	useAsATeam(ada, bob, ops)
	useAReader(bob, outside)
	a.Advance(time.Minute)
	outside.down = true
	inbox.Push(wire.PushedAlert{Title: "Pending"})
	a.Advance(5 * time.Minute)
	inbox.Do(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "Undecided"})

	w := witness{Now: a.Now(), Token: ada.Token, Inbox: inbox.Inbox, Answers: map[string]any{}}
	for _, body := range outside.posted {
		var event struct{ Data hosttest.Delivered }
		if json.Unmarshal([]byte(body), &event) == nil && event.Data.Links.Up != "" && !event.Data.Operational {
			w.RatingLink = event.Data.Links.Up
		}
	}
	for _, path := range []string{
		"me", "users", "tokens", "rules", "inboxes", "subscriptions", "destinations", "destinations/" + hook.ID + "/deliveries",
		"audit", "lists/stack", "examples", "alerts", "ratings", "model/counts", "model/counts?feature=author:kim",
	} {
		w.Answers["/v1/"+path] = hosttest.Call[any](ada.Caller, http.MethodGet, "/v1/"+path, nil)
	}
	return w
}

// useAsATeam leaves an open channel with a vote on an alarm that its pager was sent.
func useAsATeam(admin, manager, channel hosttest.User) {
	admin.Do(http.MethodPatch, "/v1/users/"+channel.ID, map[string]any{"open": true})
	ops := manager.As(channel)
	ops.Do(http.MethodPost, "/v1/destinations", map[string]any{"url": "https://pager.example/hook", "name": "pager", "routed_only": true})
	ops.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new("operational"), Action: new(domain.Deliver), Destinations: &[]string{"pager"}})
	monitoring := ops.Inbox("monitoring")
	monitoring.Do(http.MethodPost, "/v1/inboxes/"+monitoring.ID+"/alerts", json.RawMessage(
		`{"version": "4", "receiver": "ops", "alerts": [{"status": "firing", "labels": {"alertname": "DbDown"}}]}`))
	ops.App.Drain()
	ops.Rate(ops.Latest().ID, domain.Up)
}

// useAReader connects a feed reader that has a star, and then an entry that is new.
func useAReader(user hosttest.User, outside *internet) {
	reader := greadertest.New(user.App.T, domain.Miniflux, user.App.Now)
	outside.reader = reader.URL
	stream := reader.AddFeed("Astronomy", "space")
	reader.Add(stream, greadertest.Entry{Title: "An eclipse is due", URL: "https://sky.example/eclipse", Starred: true})
	user.Do(http.MethodPut, "/v1/reader", wire.NewReader{URL: reader.URL, Username: greadertest.Username, Password: greadertest.Password})
	user.App.Advance(time.Minute)
	reader.Add(stream, greadertest.Entry{Title: "A new moon of Saturn", URL: "https://sky.example/moon"})
	user.Do(http.MethodPost, "/v1/reader/refresh", nil)
}
