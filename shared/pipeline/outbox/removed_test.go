package outbox_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
)

func TestWhatARemovedDestinationTookStaysDelivered(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Push(1)
	r.App.Advance(2 * time.Minute)
	r.Push(15) // a roll-up
	r.App.Advance(2 * time.Minute)
	r.Outlet.Reply(http.StatusBadGateway, "")
	r.Push(1)
	r.Do(http.MethodDelete, r.Outlet.Path(""), nil)
	r.App.Advance(time.Minute)

	history := r.History()
	if got := history[0].Outcome(); got != "Kept" {
		t.Errorf("the alert that it never took is %s", got)
	}
	for _, item := range history[1:] {
		if item.Outcome() != "Delivered" {
			t.Fatalf("%s is %s", item.Title, item.Outcome())
		}
		hosttest.ExpectSaid(t, item.Deliveries[0].Text, "Sent to “slack”", "since been removed")
	}

	r.App.Operator.Do(http.MethodDelete, "/v1/users/"+r.ID, nil)
	r.App.Drain()
	ref := domain.OutboxRef{Team: domain.DefaultTeam, User: r.ID, Destination: r.Outlet.ID}
	deliveries, err := r.App.Store.Deliveries(t.Context(), ref, store.Span{})
	r.App.Must(err)
	bundles, err := r.App.Store.Bundles(t.Context(), ref, store.Span{})
	r.App.Must(err)
	if len(deliveries)+len(bundles) > 0 {
		t.Errorf("%d deliveries and %d bundles outlive their user", len(deliveries), len(bundles))
	}
}
