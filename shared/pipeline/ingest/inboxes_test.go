package ingest_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// postTo sends a body as another service would, with headers as names and values, and returns the status and the answer.
func postTo(a *hosttest.App, address, body string, headers ...string) string {
	a.T.Helper()
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
	a.Must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	a.SetClock(a.Now().Add(time.Second))
	response, err := http.DefaultClient.Do(request)
	a.Must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	a.Must(err)
	a.Drain()
	return fmt.Sprint(response.StatusCode, " ", string(answer))
}

func TestAnInboxOutlivesItsCreator(t *testing.T) {
	a := hosttest.New(t)
	bo, ada := a.User("bo"), a.User("ada")
	inbox := ada.Inbox("builds", bo)
	inbox.Push(wire.PushedAlert{ID: "1", Title: "first"}, wire.PushedAlert{ID: "1", Title: "first again"})
	a.Operator.Do(http.MethodDelete, "/v1/users/"+ada.ID, nil)
	a.Advance(2 * time.Minute)
	inbox.Push(wire.PushedAlert{ID: "1", Title: "first again"}, wire.PushedAlert{Title: "second"})

	replaced := hosttest.Call[wire.Inbox](bo.Caller, http.MethodPost, "/v1/inboxes/"+inbox.ID+"/token", nil)
	old := postTo(a, inbox.URL+"?token="+inbox.Token, `{"text": "refused"}`)
	if got := postTo(a, inbox.URL+"?token="+replaced.Token, `{"text": "third"}`); got != "200 ok" || !strings.HasPrefix(old, "401") {
		t.Errorf("the new token got %q, and the old one %q", got, old)
	}
	hosttest.ExpectTitles(bo, domain.Deliver, "first", "second", "third")
}

func TestGitHubIsKnownByItsSignature(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("github")
	const body = `{"action": "opened", "issue": {"number": 7, "title": "Crash"}}`
	sign := func(secret, body string) string {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(body))
		return fmt.Sprintf("sha256=%x", mac.Sum(nil))
	}
	for _, c := range []struct{ query, signature, want string }{
		{"", "", "401"},
		{"", sign("", body), "401"},
		{"", sign(inbox.Secret, body+" "), "401"},
		{"?token=wrong", "", "401"},
		{"?token=" + inbox.Token, sign("wrong", body), "401"},
		{"", sign(inbox.Secret, body), `202 {"accepted":1`},
		{"", sign(inbox.Secret, body), `202 {"accepted":0`},
		{"?token=" + inbox.Token, "", `202 {"accepted":0`},
		{"?token=" + inbox.Token, "sha256=", `202 {"accepted":0`}, // Gitea without a secret
		{"", "sha256=", "401"},
	} {
		got := postTo(a, inbox.URL+c.query, body, "X-GitHub-Event", "issues", "X-GitHub-Delivery", "d1", "X-Hub-Signature-256", c.signature)
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	hosttest.ExpectTitles(ada, domain.Deliver, "Issue #7 opened: Crash")
}

func alertmanagerGroup(status, started string, hosts int, note string) string {
	alerts := make([]string, hosts)
	for i := range alerts {
		alerts[i] = fmt.Sprintf(`{"status": %q, "startsAt": %q, "labels": {"alertname": "Down", "instance": "db%d"}, "annotations": {"description": %q}}`,
			status, started, i, note)
	}
	return `{"version": "4", "receiver": "feedme", "alerts": [` + strings.Join(alerts, ",") + `]}`
}

func TestAlertmanagerRepeatsAreIgnored(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("monitoring")
	ada.Rule(`attributes.instance == "db1"`, domain.Hold)
	const morning, noon = "2026-03-02T08:00:00Z", "2026-03-02T12:00:00Z"
	for _, body := range []string{
		alertmanagerGroup("firing", morning, 1, "for 1m"), alertmanagerGroup("firing", morning, 2, "for 4h"),
		alertmanagerGroup("resolved", morning, 1, ""), alertmanagerGroup("resolved", morning, 1, ""), alertmanagerGroup("firing", morning, 1, "again"),
		alertmanagerGroup("resolved", morning, 1, ""), alertmanagerGroup("firing", noon, 1, ""), alertmanagerGroup("firing", noon, 1, ""),
	} {
		postTo(a, inbox.URL, body, "Authorization", "Bearer "+inbox.Token)
	}
	hosttest.ExpectTitles(ada, domain.Deliver, "Firing: Down on db0", "Resolved: Down on db0",
		"Firing: Down on db0", "Resolved: Down on db0", "Firing: Down on db0")
	hosttest.ExpectTitles(ada, domain.Hold, "Firing: Down on db1")
	if by := ada.Latest().Reason.By; by != domain.ByOperational {
		t.Errorf("it was decided by %s", by)
	}
}

func TestAStormIsNotRefused(t *testing.T) {
	t.Parallel()
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("monitoring")
	storm := alertmanagerGroup("firing", "2026-03-02T08:00:00Z", 600, strings.Repeat("-", 2000))
	if got := postTo(a, inbox.URL+"?token="+inbox.Token, storm); len(storm) <= domain.MaxPushBytes || len(hosttest.TitlesWith(ada, domain.Deliver)) != 600 {
		t.Errorf("%d bytes got %s", len(storm), got)
	}
}
