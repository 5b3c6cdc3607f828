package store_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify/link"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// Format 1 marked an alert that the cap had kept back as Daily, although its decision says Instant.
func TestPendingDeliveriesOfFormat1AreSent(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	put := func(partition, sort string, value any) {
		item := table.Item{Key: table.Key{Partition: partition, Sort: sort}, Data: store.Must(cbor.Marshal(value)), Version: 1}
		store.Must(r.App.Table.Write(t.Context(), table.Write{Item: item}))
	}
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.Push(2)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	r.Push(1)
	ref := domain.OutboxRef{Team: r.Team, User: r.ID, Destination: r.Outlet.ID}
	store.Must(r.App.Store.PurgeOutbox(t.Context(), ref))

	for i, timing := range []domain.Timing{domain.Weekly, domain.Daily, domain.Instant} {
		alert := r.History()[i].ID
		row := domain.Delivery{Alert: alert, State: domain.Pending, Timing: timing, Queued: r.App.Now()}
		put(r.Team+"/deliveries/"+r.Outlet.ID, alert, row)
	}
	put("*/format", "-", 1)
	r.App.Must(r.App.Store.CheckFormat(t.Context()))

	r.App.Advance(2 * time.Hour)
	r.Outlet.ExpectOnce(r.Pushed[:1])
	r.Until("2026-03-03T09:00:00Z")
	r.Outlet.ExpectOnce(r.Pushed[:2])
	r.Doze(7*24*time.Hour, 24*time.Hour)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestTheLinkOfAFormat1RollUpStillOpens(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Push(3)
	history := r.History()
	first, last := history[2].ID, history[0].ID
	ref := domain.OutboxRef{Team: r.Team, User: r.ID, Destination: r.Outlet.ID}
	r.App.Must(r.App.Store.SaveDeliveries(t.Context(), ref, []domain.Delivery{
		{Alert: first, State: domain.Sent, Group: first, Score: 0.1},
		{Alert: last, State: domain.Sent, Group: first, Score: 0.9},
	}))
	to, _ := store.Must(r.App.Store.User(t.Context(), r.Team, r.ID)).Destination(r.Outlet.ID)
	token := link.Link{OutboxRef: ref, Subject: link.Group(first, last)}.Token(to.LinkKey)
	_, page := hosttest.OpenLink(t, http.MethodGet, r.App.URL+link.GroupPath+token)
	if named := hosttest.NamedIn(page); !slices.Equal(named, []string{"Item 0003", "Item 0001"}) {
		t.Errorf("the page has %v", named)
	}
}

func TestAPausedOutboxOfFormat2StaysPausedAndKeepsItsAlarmsInOrder(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	other := hosttest.AddOutlet(r.User, domain.Ntfy)
	r.Outlet.Reply(http.StatusGone, "")
	r.PushAlarm("DbDown", "resolved")
	ref := domain.OutboxRef{Team: r.Team, User: r.ID, Destination: r.Outlet.ID}
	row := store.Must(r.App.Store.Pending(t.Context(), ref, domain.StalledLane, 1))[0]
	row.Alarm, row.Resolved = "", false
	r.App.Must(r.App.Store.SaveDeliveries(t.Context(), ref, []domain.Delivery{row}))

	now := r.App.Now().Format(time.RFC3339Nano)
	trouble := map[string]any{
		"Failures": 3, "Since": now, "Last": now, "Status": 410, "Error": "it is gone", "Paused": true, "Told": now,
		"RetryAt": r.App.Now().Add(time.Hour).Format(time.RFC3339Nano),
	}
	for key, record := range map[table.Key]any{
		{Partition: "*/format", Sort: "-"}: 2,
		{Partition: r.Team + "/outbox/" + r.Outlet.ID, Sort: "-"}: map[string]any{
			"Request": map[string]any{"rescan": true}, "Progress": map[string]any{"Trouble": trouble},
		},
	} {
		store.Must(r.App.Table.Write(t.Context(), table.Write{Item: store.Encode(key, record)}))
	}
	r.App.Must(r.App.Store.CheckFormat(t.Context()))
	r.App.Advance(time.Minute)

	r.Outlet.Reply(http.StatusOK, "ok")
	r.PushAlarm("DbDown", "firing")
	if state, told := r.Outlet.State(), hosttest.PauseNotices(other); state != wire.StatePaused || len(told) != 1 {
		t.Fatalf("the destination is %s, and the user was told %d times", state, len(told))
	}
	r.App.Advance(time.Hour)
	hosttest.ExpectSaid(t, r.Outlet.Messages(1)[0].Body, "Firing: DbDown")
}
