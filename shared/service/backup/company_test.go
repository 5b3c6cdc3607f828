package backup_test

import (
	"bytes"
	"net/http"
	"reflect"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/sso"
	"feedme/shared/wire"
)

func TestVotesLinksAndTheAuditLogSurviveARestore(t *testing.T) {
	from := hosttest.New(t)
	ada := from.NewUser(wire.NewUser{Name: "Ada", Admin: true})
	ops := ada.As(from.NewUser(wire.NewUser{Name: "ops", Channel: true}))
	slack := ops.SlackApp()
	ops.Inbox("news").Push(wire.PushedAlert{Title: "A new release"})
	buttons := slack.Channel.Accepted()[0].Buttons()[0]
	slack.Press("U1", buttons[0])
	slack.Press("U2", buttons[0])
	from.Drain()
	identity := sso.Identity{ID: "grace", Names: []string{"Grace"}, Team: domain.DefaultTeam}
	_, err := from.Service.Accounts.SignInAs(t.Context(), identity, "A browser")
	from.Must(err)

	var file bytes.Buffer
	_, err = backup.Write(t.Context(), remote(from), &file)
	from.Must(err)
	to := fresh(t)
	to.Must(restore(remote(to), file.Bytes()))

	before, after := hosttest.List[domain.Event](from.Operator, "/v1/audit"), hosttest.List[domain.Event](to.Operator, "/v1/audit")
	if !reflect.DeepEqual(before, after) {
		t.Errorf("the audit log was %v, and is %v", before, after)
	}
	if session, err := to.Service.Accounts.SignInAs(t.Context(), identity, "A browser"); err != nil || session.Joined {
		t.Errorf("Grace joined anew: %t, with the error %v", session.Joined, err)
	}
	slack.App = to
	slack.Press("U2", buttons[1])
	to.Drain()
	restored := hosttest.User{Caller: to.With(ada.Token)}.As(ops)
	item := hosttest.Call[domain.Item](restored.Caller, http.MethodGet, "/v1/alerts/"+ops.Latest().ID, nil)
	if item.Votes == nil || *item.Votes != (domain.VoteCount{Up: 1, Down: 1}) {
		t.Errorf("after a changed vote there are %+v", item.Votes)
	}
}
