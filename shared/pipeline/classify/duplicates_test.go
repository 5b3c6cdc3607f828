package classify_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/story"
	"feedme/shared/host/hosttest"
	"feedme/shared/server/api"
	"feedme/shared/store/queue"
)

const harbourStory = "Harbour bridge closes for urgent repairs"

// retell pushes an alert, waits until it is decided, and returns it.
func retell(user hosttest.User, inbox hosttest.Inbox, alert api.PushedAlert) domain.Item {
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
		first, second api.PushedAlert
		want          domain.Verdict
	}{
		"link":    {api.PushedAlert{Title: "One", URL: "https://example.org/a"}, api.PushedAlert{Title: "Two", URL: "http://www.example.org/a/?utm_source=x"}, domain.Duplicate},
		"doi":     {api.PushedAlert{Title: "Three", URL: "https://doi.org/10.1000/XYZ123"}, api.PushedAlert{Title: "Four", Attributes: doi}, domain.Duplicate},
		"arxiv":   {api.PushedAlert{Title: "Five", URL: "https://arxiv.org/abs/2401.01234"}, api.PushedAlert{Title: "Six", URL: "https://arxiv.org/pdf/2401.01234v2"}, domain.Duplicate},
		"title":   {api.PushedAlert{Title: harbourStory}, api.PushedAlert{Title: "Breaking: Harbour Bridge closes for urgent repairs!"}, domain.Duplicate},
		"version": {api.PushedAlert{Title: "Postgres 17.2 released with planner fixes"}, api.PushedAlert{Title: "Postgres 17.3 released with planner fixes"}, domain.Deliver},
		"cve":     {api.PushedAlert{Title: "CVE-2026-1001 allows remote code execution"}, api.PushedAlert{Title: "CVE-2026-1002 allows remote code execution"}, domain.Deliver},
		"host":    {api.PushedAlert{Title: "Backup volume nearly full on db-east-1"}, api.PushedAlert{Title: "Backup volume nearly full on db-east-2"}, domain.Deliver},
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
	alert := api.PushedAlert{Title: harbourStory}
	for name, between := range map[string]func(r *hosttest.Reader, other *hosttest.Inbox){
		"the same source": func(r *hosttest.Reader, other *hosttest.Inbox) {
			*other = r.News
			r.News.Push(api.PushedAlert{ID: "earlier", Title: harbourStory})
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
	alert := api.PushedAlert{Title: harbourStory}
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

func enterStory(r *hosttest.Reader, message []byte, alert api.PushedAlert) {
	var job domain.Job
	r.App.Must(json.Unmarshal(message, &job))
	key := story.Keys(domain.Alert{Title: alert.Title})[0]
	_, err := r.App.Store.TellStories(r.App.T.Context(), r.Team, r.News.ID, map[string][]string{key: job.Batch.Alerts})
	r.App.Must(err)
}
