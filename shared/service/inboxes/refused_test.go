package inboxes_test

import (
	"errors"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestARefusedBodyIsTakenInOnceItIsMapped(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("Jobs")
	if _, err := inbox.Client.Push(t.Context(), inbox.ID, []byte(`{"job": "backup"}`)); err == nil {
		t.Fatal("JSON without a title was accepted")
	}
	if _, err := ada.Client.AcceptRefused(t.Context(), inbox.ID); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("without a mapping: %v", err)
	}
	mapping := domain.Mapping{Title: `"Job " + (body.job ?? "unknown")`}
	_, err := ada.Client.ChangeInbox(t.Context(), inbox.ID, wire.InboxChange{Mapping: &mapping})
	a.Must(err)
	if _, err := a.User("bo").Client.AcceptRefused(t.Context(), inbox.ID); !errors.Is(err, domain.ErrForbidden) {
		t.Errorf("for a teammate: %v", err)
	}
	_, err = ada.Client.AcceptRefused(t.Context(), inbox.ID)
	a.Must(err)
	a.Drain()
	if got := ada.Latest().Title; got != "Job backup" {
		t.Errorf("got %q", got)
	}
	if _, err := ada.Client.AcceptRefused(t.Context(), inbox.ID); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("a second time: %v", err)
	}

	// The mapping would read these too.
	for _, send := range []func() (wire.Pushed, error){
		func() (wire.Pushed, error) {
			return inbox.Client.Push(t.Context(), inbox.ID, []byte(`{"title": "By hand"}`))
		},
		func() (wire.Pushed, error) {
			return ada.Client.Send(t.Context(), inbox.ID, []byte(`{"title": "By hand"}`))
		},
	} {
		a.Advance(time.Second)
		_, err := send()
		a.Must(err)
		a.Drain()
		if got := ada.Latest().Title; got != "By hand" {
			t.Errorf("what was sent by hand became %q", got)
		}
	}
}
