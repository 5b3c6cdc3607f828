package classify_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

const harbourStory = "Harbour bridge closes for urgent repairs"

// retell pushes an alert, waits until it is decided, and returns it.
func retell(user hosttest.User, inbox hosttest.Inbox, alert wire.PushedAlert) domain.Item {
	inbox.Push(alert)
	user.App.Advance(3 * time.Second)
	return user.Latest()
}

func TestOneStoryOneMessage(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	other := hosttest.UnfilteredInbox(r.User, "other")
	doi := map[string]domain.Value{"doi": {Text: "10.1000/xyz123"}}
	delivered := 0
	for name, c := range map[string]struct {
		first, second wire.PushedAlert
		want          domain.Verdict
	}{
		"link":    {wire.PushedAlert{Title: "One", URL: "https://example.org/a"}, wire.PushedAlert{Title: "Two", URL: "http://www.example.org/a/?utm_source=x"}, domain.Duplicate},
		"doi":     {wire.PushedAlert{Title: "Three", URL: "https://doi.org/10.1000/XYZ123"}, wire.PushedAlert{Title: "Four", Attributes: doi}, domain.Duplicate},
		"arxiv":   {wire.PushedAlert{Title: "Five", URL: "https://arxiv.org/abs/2401.01234"}, wire.PushedAlert{Title: "Six", URL: "https://arxiv.org/pdf/2401.01234v2"}, domain.Duplicate},
		"title":   {wire.PushedAlert{Title: harbourStory}, wire.PushedAlert{Title: "Breaking: Harbour Bridge closes for urgent repairs!"}, domain.Duplicate},
		"version": {wire.PushedAlert{Title: "Postgres 17.2 released with planner fixes"}, wire.PushedAlert{Title: "Postgres 17.3 released with planner fixes"}, domain.Deliver},
		"cve":     {wire.PushedAlert{Title: "CVE-2026-1001 allows remote code execution"}, wire.PushedAlert{Title: "CVE-2026-1002 allows remote code execution"}, domain.Deliver},
		"host":    {wire.PushedAlert{Title: "Backup volume nearly full on db-east-1"}, wire.PushedAlert{Title: "Backup volume nearly full on db-east-2"}, domain.Deliver},
	} {
		first, second := retell(r.User, r.News, c.first), retell(r.User, other, c.second)
		if second.Verdict != c.want || (second.DuplicateOf == first.ID) != (c.want == domain.Duplicate) {
			t.Errorf("%s: got %+v", name, second)
		}
		if delivered++; c.want == domain.Duplicate {
			hosttest.ExpectSaid(t, second.Reason.Text, "news", first.Title)
		} else {
			delivered++
		}
	}
	r.Outlet.Messages(delivered)
}

func TestWhatMakesNoDuplicate(t *testing.T) {
	alert := wire.PushedAlert{Title: harbourStory}
	for name, between := range map[string]func(r *hosttest.Reader, other *hosttest.Inbox){
		"the same source": func(r *hosttest.Reader, other *hosttest.Inbox) {
			*other = r.News
			r.News.Push(wire.PushedAlert{ID: "earlier", Title: harbourStory})
		},
		"over a week ago": func(r *hosttest.Reader, _ *hosttest.Inbox) {
			r.News.Push(alert)
			r.App.SetClock(r.App.Now().Add(7*24*time.Hour + time.Minute))
		},
		"a held copy": func(r *hosttest.Reader, _ *hosttest.Inbox) {
			r.Rule(`source == "news"`, domain.Hold)
			r.News.Push(alert)
		},
		"a teammate's copy": func(r *hosttest.Reader, _ *hosttest.Inbox) {
			hosttest.UnfilteredInbox(r.App.User("bo"), "his").Push(alert)
		},
		"a rule that delivers": func(r *hosttest.Reader, _ *hosttest.Inbox) {
			r.News.Push(alert)
			r.Rule(`has(title, "bridge")`, domain.Deliver)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Webhook)
			other := hosttest.UnfilteredInbox(r.User, "other")
			between(r, &other)
			if item := retell(r.User, other, alert); item.Verdict != domain.Deliver || item.Source != other.ID {
				t.Errorf("got %+v", item)
			}
		})
	}
}

func TestOperationalAlertsAreNeverDuplicates(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.PushOperational(harbourStory)
	r.News = hosttest.UnfilteredInbox(r.User, "other")
	r.PushOperational(harbourStory)
	r.Outlet.Messages(2)
}

// Two workers take two sources' copies at once. The first has entered its story and has not yet decided.
func TestCopiesThatArriveTogetherMakeOneMessage(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	other := hosttest.UnfilteredInbox(r.User, "other")
	alert := wire.PushedAlert{Title: harbourStory}
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", alert)
	slow, _ := r.App.Queues.Take(queue.Classify)
	enterStory(r, slow.Body, alert)

	other.Push(alert)
	r.Outlet.Messages(0)
	r.App.Must(r.App.Pipeline.Handle(t.Context(), queue.Classify, slow.Body))
	r.App.Queues.Done(slow)
	r.App.Advance(3 * time.Second)
	r.Outlet.Messages(1)
	if item := r.Latest(); item.Verdict != domain.Duplicate {
		t.Errorf("got %+v", item)
	}
}

func enterStory(r *hosttest.Reader, message []byte, alert wire.PushedAlert) {
	var job domain.Job
	r.App.Must(json.Unmarshal(message, &job))
	key := story.Keys(domain.Alert{Title: alert.Title})[0]
	_, err := r.App.Store.TellStories(r.App.T.Context(), r.Team, r.News.ID, map[string][]string{key: job.Batch.Alerts})
	r.App.Must(err)
}
