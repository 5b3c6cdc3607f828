package inboxes_test

import (
	"bytes"
	"errors"
	"net/http"
	"sync"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestOfManyWhoClaimOneNameOneGetsIt(t *testing.T) {
	a := hosttest.New(t)
	ada, bo := a.User("ada"), a.User("bo")
	old := ada.Inbox("Old")
	errs := make([]error, 4)
	var all sync.WaitGroup
	all.Go(func() {
		_, errs[0] = ada.Client.ChangeInbox(t.Context(), old.ID, wire.InboxChange{Name: new("BUILDS")})
	})
	for i, name := range []string{"Builds", " builds ", "Builds"} {
		all.Go(func() { _, errs[i+1] = bo.Client.CreateInbox(t.Context(), wire.Named{Name: name}) })
	}
	all.Wait()
	refused := 0
	for _, err := range errs {
		if errors.Is(err, domain.ErrExists) {
			refused++
		}
	}
	if refused != len(errs)-1 {
		t.Errorf("got %v", errs)
	}
}

func TestAnInboxChangesTheCaseOfItsNameAndFreesItWhenDeleted(t *testing.T) {
	ada := hosttest.New(t).User("ada")
	inbox := ada.Inbox("builds")
	ada.Do(http.MethodPatch, "/v1/inboxes/"+inbox.ID, wire.InboxChange{Name: new("Builds")})
	ada.Do(http.MethodDelete, "/v1/inboxes/"+inbox.ID, nil)
	if _, err := ada.Client.CreateInbox(t.Context(), wire.Named{Name: "Builds"}); err != nil {
		t.Error(err)
	}
}

func TestAnInboxFailsUntilItReadsARequestAgain(t *testing.T) {
	ada := hosttest.New(t).User("ada")
	inbox := ada.Inbox("jobs")
	expectFailing := func(after string, want int) {
		t.Helper()
		if got := hosttest.Call[wire.Status](ada.Caller, http.MethodGet, "/v1/status", nil); got.Failing != want {
			t.Errorf("after %s, the status is %+v", after, got)
		}
	}
	for what, body := range map[string][]byte{
		"JSON of another shape": []byte(`{"job": {"n": 1}}`),
		"too large a body":      bytes.Repeat([]byte("x"), domain.MaxWebhookBytes+1),
	} {
		_, _ = inbox.Client.Push(t.Context(), inbox.ID, body)
		expectFailing(what, 1)
		ada.Do(http.MethodPatch, "/v1/inboxes/"+inbox.ID, wire.InboxChange{Name: &what})
		expectFailing("a new name", 1)
		inbox.Push(wire.PushedAlert{Title: "Readable"})
		expectFailing("a good push", 0)
	}
	_, _ = ada.Client.Push(t.Context(), inbox.ID, []byte(`{}`))
	expectFailing("a push without the inbox's token", 0)
}
