package monitor

import (
	"errors"
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestMonitorMakesItsDestinationAndCarriesOn(t *testing.T) {
	a, ctx := hosttest.New(t), t.Context()
	ada := a.User("ada")
	inbox := ada.Inbox("builds")
	start := func(name string) *Mailbox {
		return &Mailbox{API: ada.Client, Name: name, Say: func(string) {}}
	}
	first := start("desktop")
	_, err := first.Messages(ctx)
	a.Must(err)
	inbox.Push(wire.PushedAlert{Title: "One"}, wire.PushedAlert{Title: "Two"})
	messages, err := first.Messages(ctx)
	if err != nil || len(messages) != 2 {
		t.Fatalf("got %v, %v", messages, err)
	}
	a.Must(first.Acknowledge(ctx, messages[0].ID))
	a.Must(first.Rate(ctx, messages[0].Items[0].AlertID, -1))
	a.Must(first.Opened(ctx, messages[1].Items[0].AlertID))
	if history := ada.History(); history[1].Rating != domain.Down || !history[0].Implicit {
		t.Errorf("got %+v", history)
	}

	second := start("Desktop")
	left, err := second.Messages(ctx)
	destinations := hosttest.List[wire.Destination](ada.Caller, "/v1/destinations")
	if err != nil || len(left) != 1 || left[0].Items[0].Title != "Two" || len(destinations) != 1 {
		t.Fatalf("after a restart: %v, %v, with %d destinations", left, err, len(destinations))
	}

	ada.Do(http.MethodDelete, "/v1/destinations/"+destinations[0].ID, nil)
	if _, err := second.Messages(ctx); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("with its destination deleted: %v", err)
	}
	ada.Destination(domain.Slack)
	if _, err := start("slack").Messages(ctx); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("with a chat's name: %v", err)
	}
}
