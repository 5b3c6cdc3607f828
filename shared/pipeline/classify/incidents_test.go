package classify_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// incident returns an entry as Statuspage's RSS feed has it, with the latest state first.
func incident(id, title string, states ...string) string {
	updates := ""
	for _, state := range states {
		updates += "<p><small>Mar <var>2</var>, <var>12:00</var> UTC</small><br><strong>" + state + "</strong> - News.</p>"
	}
	published := hosttest.Start.Add(time.Duration(len(states)) * time.Second)
	return fmt.Sprintf("<item><title>%s</title><description>%s</description>%s<link>%[4]s</link><guid>%[4]s</guid></item>",
		title, html.EscapeString(updates), hosttest.RSSDate(published), "https://status.example.org/incidents/"+id)
}

func TestAnIncidentsLaterNewsGoesWhereItsOpeningWent(t *testing.T) {
	f := hosttest.FollowSite(t)
	pager := hosttest.AddOutlet(f.Ada, domain.Webhook)
	chat := hosttest.AddOutlet(f.Ada, domain.Webhook)
	f.Ada.Do(http.MethodPost, "/v1/rules", wire.RuleChange{
		When: new(`attributes.state == "investigating"`), Action: new(domain.Deliver),
		Priority: new(domain.Critical), Destinations: &[]string{pager.ID},
	})

	var states []string
	for _, state := range []string{"Investigating", "Update", "Monitoring", "Resolved", "Identified", "Resolved", "Postmortem"} {
		states = slices.Insert(states, 0, state)
		f.Publish(incident("k3", "Slow uploads", states...))
		f.Refresh()
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver,
		"Slow uploads", "Resolved: Slow uploads", "Reopened: Slow uploads", "Resolved: Slow uploads")
	hosttest.ExpectSaid(t, pager.Messages(4)[0].Body, `"priority":"critical"`)
	chat.Messages(0)

	inbox := f.Ada.Inbox("status")
	inbox.Do(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", json.RawMessage(`{"page": {"id": "p"}, "incident":
		{"id": "k3", "name": "Slow uploads", "status": "resolved", "incident_updates": [{"id": "u", "body": "News."}]}}`))
	f.Drain()
	history := f.Ada.History()
	for i, item := range history {
		fingerprint := item.Attributes["fingerprint"].Text
		if fingerprint == "" || fingerprint != history[0].Attributes["fingerprint"].Text {
			t.Errorf("%q has the fingerprint %q", item.Title, fingerprint)
		}
		if byWebhook := i == 0; item.Operational != byWebhook {
			t.Errorf("%q: operational is %v", item.Title, item.Operational)
		}
	}
	if opening := history[len(history)-1]; opening.Priority != domain.Critical || opening.Resolved || !history[1].Resolved {
		t.Errorf("the opening is %+v, and the feed's last word %+v", opening, history[1])
	}
}

func TestTheEndOfAnIncidentFromBeforeSubscribingIsNews(t *testing.T) {
	f := hosttest.FollowSite(t, incident("k3", "Slow uploads", "Investigating"))
	f.Publish(incident("k3", "Slow uploads", "Resolved", "Investigating"))
	f.Refresh()
	hosttest.ExpectTitles(f.Ada, domain.Backlog, "Slow uploads")
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "Resolved: Slow uploads")
}

func TestTheEndOfAHeldIncidentIsHeld(t *testing.T) {
	f := hosttest.FollowSite(t)
	// The default budget just covers this noise, so whether it was all held would hang on which spot checks were drawn.
	f.Ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.2)})
	for round := range 24 {
		f.Publish(
			incident(fmt.Sprint("a", round), fmt.Sprint("Database outage in zone ", round), "Investigating"),
			incident(fmt.Sprint("b", round), fmt.Sprint("Newsletter delayed for list ", round), "Investigating"))
		f.Refresh()
		for _, item := range f.Ada.History()[:2] {
			f.Ada.Rate(item.ID, map[byte]domain.Thumb{'D': domain.Up, 'N': domain.Down}[item.Title[0]])
		}
		f.Drain()
	}

	var opened, ended []string
	for n := range 10 { // enough that spot checks cannot deliver them all
		id, title := fmt.Sprint("c", n), fmt.Sprint("Newsletter delayed for list ", 100+n)
		opened = append(opened, incident(id, title, "Investigating"))
		ended = append(ended, incident(id, title, "Resolved", "Investigating"))
	}
	f.Publish(opened...)
	f.Refresh()
	f.Publish(ended...)
	f.Refresh()

	verdicts := map[string]domain.Verdict{}
	for _, item := range f.Ada.History() {
		verdicts[item.Title] = item.Verdict
	}
	held := 0
	for _, end := range f.Ada.History()[:10] {
		if end.Reason.By != domain.ByIncident || end.Verdict != verdicts[end.Title[len("Resolved: "):]] {
			t.Errorf("%q got %s by %s, unlike its opening", end.Title, end.Verdict, end.Reason.By)
		}
		if end.Verdict == domain.Hold {
			held++
		}
	}
	if held == 0 {
		t.Error("the filter held no incident")
	}
}

func TestAMuteHoldsNoResolutionOfWhatWasSent(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	push := func(name, status string) {
		r.App.Advance(time.Minute)
		r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", json.RawMessage(fmt.Sprintf(
			`{"version": "4", "receiver": "ops", "alerts": [{"status": %q, "labels": {"alertname": %q}}]}`, status, name)))
		r.App.Drain()
	}
	push("DbDown", "firing")
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{MutedUntil: new(r.App.Now().Add(time.Hour))})
	push("DiskFull", "firing")
	push("DiskFull", "resolved")
	push("DbDown", "resolved")
	hosttest.ExpectTitles(r.User, domain.Deliver, "Firing: DbDown", "Resolved: DbDown")
	hosttest.ExpectTitles(r.User, domain.Hold, "Firing: DiskFull", "Resolved: DiskFull")
}
