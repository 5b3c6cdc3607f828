package outbox_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// post sends a body to the reader's inbox. It neither moves the clock nor runs the pipeline.
func post(r *hosttest.Reader, format string, args ...any) {
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", json.RawMessage(fmt.Sprintf(format, args...)))
}

func postAlertmanager(r *hosttest.Reader, status string) {
	post(r, `{"version": "4", "receiver": "feedme", "alerts": [
		{"status": %q, "startsAt": "2026-03-02T08:00:00Z", "labels": {"alertname": "Db"}}]}`, status)
}

// addPager gives the reader a routed-only destination, and a rule that sends there.
func addPager(r *hosttest.Reader, when string) hosttest.Outlet {
	pager := hosttest.AddOutlet(r.User, domain.Webhook)
	pager.Change(wire.DestinationChange{RoutedOnly: new(true)})
	r.Do(http.MethodPost, "/v1/rules",
		wire.RuleChange{When: new(when), Action: new(domain.Deliver), Destinations: &[]string{pager.ID}})
	return pager
}

func TestAResolutionGoesWhereverItsAlarmWent(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	pager := addPager(r, `attributes.percent == 95`)
	for _, fields := range []string{
		`"title": "Firing: Disk", "status": "firing", "percent": 95`,
		`"title": "Firing: Disk", "status": "firing", "percent": 85`,
		`"title": "Resolved: Disk", "status": "resolved", "percent": 10`,
		// The pager has no part in the next time.
		`"title": "Firing: Disk", "status": "firing", "percent": 85`,
		`"title": "Resolved: Disk", "status": "resolved", "percent": 10`,
	} {
		post(r, `{"fingerprint": "disk", %s}`, fields)
		r.App.Advance(time.Minute)
	}
	expectHeard(t, pager, "Firing: Disk", "Resolved: Disk")
	expectHeard(t, r.Outlet, "Firing: Disk", "Resolved: Disk", "Firing: Disk", "Resolved: Disk")
}

func TestAResolutionWaitsToLearnWhereItsAlarmGoes(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	pager := addPager(r, `not resolved`)
	post(r, `{"version": "4", "receiver": "feedme", "alerts": [
		{"status": "firing", "labels": {"alertname": "Db"}}, {"status": "resolved", "labels": {"alertname": "Db"}}]}`)
	r.App.Advance(time.Minute)
	expectHeard(t, pager, "Firing: Db", "Resolved: Db")
	expectHeard(t, r.Outlet, "Resolved: Db")
}

func TestAnAlarmsStatesKeepTheirOrderWhateverTheClockSays(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	postAlertmanager(r, "firing")
	r.App.Advance(time.Minute)
	postAlertmanager(r, "resolved")
	r.App.Drain()
	r.App.SetClock(r.App.Now().Add(-time.Second)) // as another server's may be
	postAlertmanager(r, "firing")
	r.App.Advance(time.Minute)
	expectHeard(t, r.Outlet, "Firing: Db", "Resolved: Db", "Firing: Db")
}

func TestAStateThatItsSenderRetriedLateIsNotTheLastWord(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	notify := func(state string, age time.Duration) {
		post(r, `{"AlarmName": "Db", "NewStateValue": %q, "NewStateReason": "Threshold", "StateChangeTime": %q}`,
			state, r.App.Now().Add(-age).Format(time.RFC3339))
		r.App.Advance(time.Minute)
	}
	notify("ALARM", 10*time.Minute)
	notify("ALARM", 0)
	notify("OK", 5*time.Minute)
	expectHeard(t, r.Outlet, "Firing: Db", "Firing: Db")
	hosttest.ExpectTitles(r.User, domain.Backlog, "Resolved: Db")
	hosttest.ExpectSaid(t, r.Latest().Reason.Text, "a later state")
}

func TestAnAlarmThatFiredDuringAMuteIsDeliveredWhenItIsRepeated(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{MutedUntil: new(r.App.Now().Add(3 * time.Minute))})
	for range 4 {
		postAlertmanager(r, "firing")
		r.App.Advance(2 * time.Minute)
	}
	hosttest.ExpectTitles(r.User, domain.Hold, "Firing: Db")
	expectHeard(t, r.Outlet, "Firing: Db")
}

func TestAFingerprintAloneMakesNoAlarm(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Outlet.Reply(http.StatusServiceUnavailable, "")
	for _, host := range []string{"db1", "db2", "db3"} {
		post(r, `{"title": "SSH login on %s", "fingerprint": "SHA256:the-same-key"}`, host)
		r.App.Advance(time.Second)
	}
	r.Outlet.Reply(http.StatusOK, "")
	r.App.Advance(time.Minute)
	if got := len(r.Outlet.Accepted()); got != 3 {
		t.Errorf("%d of 3 logins arrived", got)
	}
}
