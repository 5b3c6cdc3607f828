package feeds_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestASitesAddressFindsItsFeed(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	page := f.Receiver()
	page.Reply(http.StatusOK, `<html><link rel="alternate" type="application/rss+xml" href="`+f.Sub.URL+`">`)
	if sub := f.User("bo").Subscribe(wire.NewSubscription{URL: page.URL}); sub.Source != f.Sub.Source || sub.URL != f.Sub.URL || sub.Title != "Parish news" {
		t.Errorf("got %+v", sub)
	}
	page.Reply(http.StatusOK, "<html><p>Welcome")
	if err := f.Ada.Try(http.MethodPost, "/v1/subscriptions", wire.NewSubscription{URL: page.URL}); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), "web page") {
		t.Errorf("got %v", err)
	}
}

func TestAFeedThatMovedIsStillOneFeed(t *testing.T) {
	for name, polled := range map[string]bool{"after a poll": true, "before any poll": false} {
		t.Run(name, func(t *testing.T) {
			f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
			home := f.Receiver()
			home.Answer(hosttest.RSSHandler(hosttest.RSSItem("b"), hosttest.RSSItem("a")))
			f.Site.Answer(http.RedirectHandler(home.URL+"/new", http.StatusMovedPermanently).ServeHTTP)
			if polled {
				f.Refresh()
			}
			for _, address := range []string{f.Sub.URL, home.URL + "/new"} {
				if sub := f.Ada.Subscribe(wire.NewSubscription{URL: address}); sub.ID != f.Sub.ID || sub.URL != home.URL+"/new" {
					t.Errorf("%s gave %+v", address, sub)
				}
			}
			if polls := f.PollsIn(time.Hour); polls != 0 {
				t.Errorf("the old address was polled %d times", polls)
			}
			hosttest.ExpectTitles(f.Ada, domain.Deliver, "b")
		})
	}
}

// seenBy returns all that a user can learn of the team's sources.
func seenBy(user hosttest.User) (all string) {
	for _, path := range []string{"/v1/sources", "/v1/subscriptions", "/v1/opml", "/v1/alerts"} {
		body, err := user.Client.Raw(user.App.T.Context(), http.MethodGet, path, nil)
		user.App.Must(err)
		all += string(body)
	}
	return all
}

func TestAPrivateFeedIsItsOwnersAlone(t *testing.T) {
	for name, ask := range map[string]func(*wire.NewSubscription){
		"marked": func(r *wire.NewSubscription) { r.Private = true },
		"basic auth": func(r *wire.NewSubscription) {
			r.Credentials = &wire.Credentials{Username: "ada", Password: "hunter2"}
		},
		"header": func(r *wire.NewSubscription) {
			r.Credentials = &wire.Credentials{Headers: map[string]string{"x-key": "hunter2"}}
		},
		"in the URL": func(r *wire.NewSubscription) { r.URL = strings.Replace(r.URL, "//", "//ada:hunter2@", 1) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := hosttest.New(t)
			ada, bo, site := a.User("ada"), a.NewUser(wire.NewUser{Name: "bo", Admin: true}), a.Receiver()
			site.Answer(func(w http.ResponseWriter, r *http.Request) {
				if _, password, _ := r.BasicAuth(); name != "marked" && password+r.Header.Get("X-Key") != "hunter2" {
					t.Error("a request lacks the credentials")
				}
				hosttest.RSSHandler(hosttest.RSSItem("payslip", "<author>payroll</author>"))(w, r)
			})
			request := wire.NewSubscription{URL: site.URL + "/s3cret"}
			ask(&request)
			sub := ada.Subscribe(request)
			a.Advance(time.Hour)
			ada.Rate(ada.Latest().ID, domain.Up)
			if own, mates := ada.Counts("author:payroll"), bo.Counts("author:payroll"); own.User.Up != 1 || mates != (wire.Counts{}) {
				t.Errorf("the owner's counts are %+v, and a teammate's %+v", own, mates)
			}
			bo.Do(http.MethodPost, "/v1/sources/join", nil)
			if err := bo.Try(http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: sub.Source}); !errors.Is(err, domain.ErrNotFound) {
				t.Errorf("joining by id gave %v", err)
			}
			if strings.Contains(seenBy(bo), sub.Source) || strings.Contains(seenBy(bo), "s3cret") || strings.Contains(seenBy(ada), "hunter2") {
				t.Errorf("a teammate sees %s\nand the owner %s", seenBy(bo), seenBy(ada))
			}

			site.Reply(http.StatusGone, "/s3cret")
			err := ada.Try(http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
			a.Drain()
			if notice := ada.Latest(); !errors.Is(err, domain.ErrInvalid) || !notice.Private || strings.Contains(err.Error()+notice.Summary, "s3cret") {
				t.Errorf("the error is %v, and the notice %+v", err, notice)
			}
		})
	}
}

func TestAFeedIsNeverSharedByAccident(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	bo := f.User("bo")
	private := bo.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/own", Private: true})
	if again := bo.Subscribe(wire.NewSubscription{URL: private.URL}); again.ID != private.ID {
		t.Errorf("adding it again gave %+v", again)
	}
	for _, request := range []wire.NewSubscription{{URL: f.Sub.URL, Private: true}, {Source: f.Sub.Source, Private: true}} {
		if err := f.Ada.Try(http.MethodPost, "/v1/subscriptions", request); !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%+v gave %v", request, err)
		}
	}
}

func importOPML(user hosttest.User, file string) (report wire.Imported) {
	answer, err := user.Client.Raw(user.App.T.Context(), http.MethodPost, "/v1/opml", []byte(file))
	user.App.Must(err)
	user.App.Must(json.Unmarshal(answer, &report))
	return report
}

func TestOPMLImportAndExport(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	other := f.Receiver()
	other.Answer(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<rss><channel><title>Own title</title>"+hosttest.RSSItem(r.URL.Path)+"</channel></rss>")
	})
	report := importOPML(f.Ada, strings.NewReplacer("KNOWN", f.Sub.URL, "OTHER", other.URL).Replace(`<opml><body>
		<outline xmlUrl="KNOWN"/><outline text="No feed" htmlUrl="https://example.org"/><outline xmlUrl="OTHER/2" private="true"/>
		<outline text="Work"><outline text="R&D" xmlUrl="OTHER/1?a=1&b=2"/></outline><outline text="Home"><outline xmlUrl="OTHER/1?a=1&b=2"/></outline>
		</body></opml>`))
	if report.Added != 2 || len(report.Skipped) != 2 || !strings.Contains(report.Skipped[1].Why, "already") || len(other.Requests()) != 0 {
		t.Errorf("the report is %+v, after %d requests", report, len(other.Requests()))
	}
	f.Drain()
	if len(hosttest.TitlesWith(f.Ada, domain.Backlog)) != 3 || len(f.Ada.History()) != 3 {
		t.Errorf("the history is %+v", f.Ada.History())
	}

	exported, err := f.Ada.Client.Raw(t.Context(), http.MethodGet, "/v1/opml", nil)
	f.Must(err)
	bo := f.User("bo")
	importOPML(bo, string(exported))
	f.Drain()
	var got []string
	for _, sub := range hosttest.List[wire.Subscription](bo.Caller, "/v1/subscriptions") {
		if sub.Private {
			sub.Title += " (private)"
		}
		got = append(got, strings.Join(append([]string{sub.Title}, sub.Topics...), "/"))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"Own title (private)", "Parish news", "R&D (private)/Home/Work"}) || len(hosttest.TitlesWith(bo, domain.Backlog)) != 3 {
		t.Errorf("the export gave %q and %+v", got, bo.History())
	}
}
