package ingest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestWhatNobodyFollowsIsBacklogForTheFirstFollower(t *testing.T) {
	a := hosttest.New(t)
	ada, bo := a.User("ada"), a.User("bo")
	made := hosttest.Call[wire.Inbox](ada.Caller, http.MethodPost, "/v1/inboxes", wire.Named{Name: "builds"})
	inbox := hosttest.Inbox{Caller: a.With(made.Token), Inbox: made}
	inbox.Push(wire.PushedAlert{ID: "1", Title: "first"}, wire.PushedAlert{Title: "second"})
	inbox.Push(wire.PushedAlert{ID: "1", Title: "first again"}, wire.PushedAlert{Title: "third"})

	ada.Subscribe(wire.NewSubscription{Source: made.ID})
	inbox.Push(wire.PushedAlert{Title: "fourth"})
	hosttest.ExpectTitles(ada, domain.Backlog, "first", "second", "third")
	hosttest.ExpectTitles(ada, domain.Deliver, "fourth")
	hosttest.ExpectSaid(t, ada.History()[1].Reason.Text, "while nobody followed")

	bo.Subscribe(wire.NewSubscription{Source: made.ID})
	a.Drain()
	hosttest.ExpectTitles(bo, domain.Backlog)
}

func TestAnAlarmThatNobodyHeardIsDeliveredWhenItIsRepeated(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := hosttest.Call[wire.Inbox](ada.Caller, http.MethodPost, "/v1/inboxes", wire.Named{Name: "monitoring"})
	repeat := func() {
		body := `{"version": "4", "receiver": "feedme", "alerts": [
			{"status": "firing", "startsAt": "2026-03-02T11:00:00Z", "labels": {"alertname": "DbDown"}},
			{"status": "resolved", "startsAt": "2026-03-02T11:00:00Z", "labels": {"alertname": "DiskFull"}}]}`
		a.SetClock(a.Now().Add(time.Minute))
		hosttest.ExpectSaid(t, postTo(a, inbox.URL+"?token="+inbox.Token, body), "202")
		a.Drain()
	}
	repeat()
	repeat()
	ada.Subscribe(wire.NewSubscription{Source: inbox.ID})
	repeat()
	repeat()
	hosttest.ExpectTitles(ada, domain.Backlog, "Firing: DbDown", "Resolved: DiskFull")
	hosttest.ExpectTitles(ada, domain.Deliver, "Firing: DbDown")
}

// standInSNS answers in place of every host, and notes what was asked of it.
type standInSNS struct {
	status int
	asked  []string
}

func (s *standInSNS) RoundTrip(r *http.Request) (*http.Response, error) {
	s.asked = append(s.asked, r.URL.String())
	answer := httptest.NewRecorder()
	answer.Header().Set("Location", "https://elsewhere.example/")
	answer.WriteHeader(s.status)
	return answer.Result(), nil
}

func TestAnSNSSubscriptionIsConfirmed(t *testing.T) {
	sns := &standInSNS{status: http.StatusFound}
	a := hosttest.New(t, func(c *host.Config) { c.Client = &http.Client{Transport: sns} })
	ada := a.User("ada")
	inbox := ada.Inbox("aws")
	const address = "https://sns.eu-west-1.amazonaws.com/?Action=ConfirmSubscription&Token=t"
	post := func(kind, id string) string {
		body := fmt.Sprintf(`{"Type": %q, "MessageId": %q, "TopicArn": "arn:aws:sns:eu-west-1:1:ops", "SubscribeURL": %q, "Message": "Disk full"}`,
			kind, id, address)
		return postTo(a, inbox.URL+"?token="+inbox.Token, body, "Content-Type", "text/plain; charset=UTF-8")
	}
	hosttest.ExpectSaid(t, post("SubscriptionConfirmation", "1"), "422", "SNS answered 302")
	sns.status = http.StatusOK
	hosttest.ExpectSaid(t, post("SubscriptionConfirmation", "1"), "202")
	post("Notification", "2")
	post("Notification", "2")
	post("UnsubscribeConfirmation", "3")

	if got := strings.Join(sns.asked, " "); got != address+" "+address {
		t.Errorf("these were fetched: %s", got)
	}
	hosttest.ExpectTitles(ada, domain.Deliver, "This inbox is now subscribed to the SNS topic ops", "Disk full",
		"The SNS topic ops has stopped sending to this inbox")
}

func TestAMappingIsTriedOnTheLastRefusedBody(t *testing.T) {
	a := hosttest.New(t)
	ada, bo := a.User("ada"), a.User("bo")
	inbox := ada.Inbox("jobs")
	const body = `{"job": {"name": "backup", "n": 7}}`
	push := func() string { return postTo(a, inbox.URL+"?token="+inbox.Token, body) }
	hosttest.ExpectSaid(t, push(), "422")
	if err := bo.Try(http.MethodGet, "/v1/inboxes/"+inbox.ID+"/refused", nil); err == nil {
		t.Error("a teammate reads the refused body")
	}

	mapping := domain.Mapping{Title: "body.job.name", ID: "body.job.n"}
	tried, err := ada.Client.TryMapping(t.Context(), inbox.ID, mapping)
	if err != nil || len(tried.Items) != 1 || tried.Items[0].Title != "backup" || tried.Items[0].ID != "7" {
		t.Errorf("got %+v, %v", tried, err)
	}
	_, err = ada.Client.ChangeInbox(t.Context(), inbox.ID, wire.InboxChange{Mapping: &mapping})
	a.Must(err)
	push()
	push()
	hosttest.ExpectTitles(ada, domain.Deliver, "backup")
}

func TestAResolutionIsNotCritical(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	inbox := ada.Inbox("monitoring")
	ada.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new("operational"), Action: new(domain.Deliver), Priority: new(domain.Critical)})
	_, pager := ada.Destination(domain.Ntfy)
	for _, status := range []string{"firing", "resolved"} {
		postTo(a, inbox.URL+"?token="+inbox.Token, alertmanagerGroup(status, "2026-03-02T08:00:00Z", 1, ""))
		a.Advance(time.Minute)
	}
	got := pager.Accepted()
	if len(got) != 2 || !strings.Contains(got[0].Body, `"priority":5`) || strings.Contains(got[1].Body, `"priority":5`) {
		t.Errorf("got %+v", got)
	}
}
