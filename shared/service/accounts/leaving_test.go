package accounts_test

import (
	"errors"
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestTheLastAdminCannotHandOverToSomeoneWhoNeverSignedIn(t *testing.T) {
	a := hosttest.New(t)
	ada := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	a.NewUser(wire.NewUser{Name: "newcomer", Invite: true})
	expectRefused := func(what string, err error, admins int) {
		t.Helper()
		if !errors.Is(err, domain.ErrInvalid) {
			t.Fatalf("%s: %v", what, err)
		}
		hosttest.ExpectSaid(t, err.Error(), "signed in")
		for _, user := range hosttest.List[wire.User](ada.Caller, "/v1/users") {
			if user.Admin {
				admins--
			}
		}
		if admins != 0 {
			t.Errorf("%s changed who is an admin", what)
		}
	}
	_, err := ada.Client.DeleteUser(t.Context(), ada.ID, wire.Removal{Successor: "newcomer"})
	expectRefused("naming them as the successor", err, 1)

	ada.Do(http.MethodPatch, "/v1/users/newcomer", wire.UserChange{Admin: new(true)})
	_, err = ada.Client.DeleteUser(t.Context(), ada.ID, wire.Removal{})
	expectRefused("leaving once they are an admin", err, 2)
	_, err = ada.Client.ChangeUser(t.Context(), ada.ID, wire.UserChange{Admin: new(false)})
	expectRefused("stepping down", err, 2)
}

func TestARefusedNameLeavesAnAdminTheirRole(t *testing.T) {
	a := hosttest.New(t)
	ada, bo := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.NewUser(wire.NewUser{Name: "bo", Admin: true})
	_, err := ada.Client.ChangeUser(t.Context(), bo.ID, wire.UserChange{Name: new("Ada"), Admin: new(false)})
	if !errors.Is(err, domain.ErrExists) {
		t.Fatalf("got %v", err)
	}
	if me, err := bo.Client.Me(t.Context()); err != nil || !me.Admin {
		t.Errorf("got %+v, %v", me, err)
	}
}
