package feeds_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func changeFeed(user hosttest.User, sub wire.Subscription, change wire.SubscriptionChange) (wire.Subscription, error) {
	defer user.App.Drain()
	return user.Client.ChangeSubscription(user.App.T.Context(), sub.ID, change)
}

func feedsOf(user hosttest.User) []wire.Subscription {
	return hosttest.List[wire.Subscription](user.Caller, "/v1/subscriptions")
}

func TestAKeyInTheAddressIsPrivateUntilItsOwnerSharesIt(t *testing.T) {
	f := hosttest.FollowSite(t, "<item><title>a</title><link>#a</link></item>")
	keyed := f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/tickets?token=hunter2"})
	plain := f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/videos?channel_id=UC1"})
	importOPML(f.Ada, `<opml><outline xmlUrl="`+f.Site.URL+`/imported?key=hunter2"/></opml>`)
	bo := f.User("bo")
	bo.Do(http.MethodPost, "/v1/sources/join", nil)
	f.Drain()
	if seen := seenBy(bo); !keyed.Private || plain.Private || strings.Contains(seen, "hunter2") || !strings.Contains(seen, `xmlUrl="`+plain.URL) {
		t.Errorf("the feeds are %+v and %+v, and a teammate sees %s", keyed, plain, seen)
	}

	shared, err := changeFeed(f.Ada, keyed, wire.SubscriptionChange{Shared: true})
	f.Must(err)
	if joined := bo.Subscribe(wire.NewSubscription{URL: keyed.URL}); !shared.Shared || joined.Private || joined.Source != keyed.Source {
		t.Errorf("sharing gave %+v, and joining %+v", shared, joined)
	}
}

// The released version shared such feeds, and hid their queries from those who joined.
func TestAKeyThatNobodySharedStaysHidden(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	bo, cy := f.User("bo"), f.User("cy")
	var subs []wire.Subscription
	for _, query := range []string{"?token=hunter2", "?q=hunter2", "/k3Jf9a_hunter2_Zp4Rt7/rss"} {
		sub := f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/old" + query, SubscriptionChange: wire.SubscriptionChange{Shared: true}})
		subs = append(subs, sub, bo.Subscribe(wire.NewSubscription{Source: sub.Source}))
		_, err := f.Store.UpdateSource(t.Context(), f.Ada.Team, sub.Source, func(s *domain.Source) error {
			s.Open = false
			return nil
		})
		f.Must(err)
	}
	adas, bos := subs[0], subs[1]
	cy.Do(http.MethodPost, "/v1/sources/join", nil)
	if seen := seenBy(bo) + seenBy(cy); strings.Contains(seen, "hunter2") || strings.Contains(seenBy(cy), adas.Source) {
		t.Errorf("teammates see %s", seen)
	}
	for _, change := range []wire.SubscriptionChange{{Shared: true}, {Shared: true, Address: new(f.Site.URL + "/old")}} {
		if _, err := changeFeed(bo, bos, change); !errors.Is(err, domain.ErrForbidden) {
			t.Errorf("sharing a teammate's key gave %v", err)
		}
	}

	f.Ada.Do(http.MethodDelete, "/v1/subscriptions/"+adas.ID, nil)
	f.Advance(20 * time.Minute)
	if notice := bo.Latest(); !strings.Contains(notice.Summary, "key of a teammate") {
		t.Errorf("after its owner left, a teammate got %+v", notice)
	}
}

func TestANewAddressKeepsTheHistory(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	bo, home := f.User("bo"), f.Receiver()
	bo.Subscribe(wire.NewSubscription{Source: f.Sub.Source})
	home.Reply(http.StatusNotFound, "")
	if _, err := changeFeed(f.Ada, f.Sub, wire.SubscriptionChange{Address: &home.URL}); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("a dead address gave %v", err)
	}
	home.Answer(hosttest.RSSHandler(hosttest.RSSItem("b"), hosttest.RSSItem("a")))
	if _, err := changeFeed(f.Ada, f.Sub, wire.SubscriptionChange{Address: new(home.URL + "?key=1")}); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("a key, in a feed that a teammate follows, gave %v", err)
	}
	moved, err := changeFeed(f.Ada, f.Sub, wire.SubscriptionChange{Address: &home.URL})
	if err != nil || moved.Source != f.Sub.Source || moved.URL != home.URL || f.PollsIn(time.Hour) != 0 {
		t.Errorf("got %+v, %v", moved, err)
	}
	hosttest.ExpectTitles(f.Ada, domain.Deliver, "b")
	if got := hosttest.TitlesWith(bo, domain.Deliver); len(got) != 2 || !slices.Contains(got, "The feed “Parish news” has a new address") {
		t.Errorf("a teammate got %q", got)
	}

	again := f.Ada.Subscribe(wire.NewSubscription{URL: f.Sub.URL})
	if again.Source == f.Sub.Source || again.URL != f.Sub.URL {
		t.Errorf("the old address gave %+v", again)
	}
	if _, err := changeFeed(f.Ada, again, wire.SubscriptionChange{Address: &home.URL}); !errors.Is(err, domain.ErrExists) {
		t.Errorf("another feed's address gave %v", err)
	}
	own, err := changeFeed(f.Ada, again, wire.SubscriptionChange{Address: new(home.URL + "?key=hunter2")})
	if err != nil || !own.Private || strings.Contains(seenBy(bo), own.Source) {
		t.Errorf("a key, in a feed that nobody else follows, gave %+v, %v", own, err)
	}
}

func TestCredentialsAreTriedAndStayWithTheirServer(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	locked, elsewhere := f.Receiver(), f.Receiver()
	locked.Answer(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); !strings.HasPrefix(password, "right") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		hosttest.RSSHandler(hosttest.RSSItem("a"))(w, r)
	})
	elsewhere.Answer(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server got the credentials")
		}
		hosttest.RSSHandler(hosttest.RSSItem("a"))(w, r)
	})
	with := func(password string) wire.SubscriptionChange {
		return wire.SubscriptionChange{Credentials: &wire.Credentials{Username: "ada", Password: password}}
	}
	sub := f.Ada.Subscribe(wire.NewSubscription{URL: locked.URL, SubscriptionChange: with("right")})
	if _, err := changeFeed(f.Ada, sub, with("wrong")); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("wrong credentials gave %v", err)
	}
	passwordInUse := func() string {
		f.Ada.Do(http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
		requests := locked.Requests()
		_, password, _ := (&http.Request{Header: requests[len(requests)-1].Header}).BasicAuth()
		return password
	}
	if again := f.Ada.Subscribe(wire.NewSubscription{URL: locked.URL}); again.ID != sub.ID || passwordInUse() != "right" {
		t.Errorf("adding it again gave %+v", again)
	}
	if changed, err := changeFeed(f.Ada, sub, with("right too")); err != nil || passwordInUse() != "right too" {
		t.Errorf("new credentials gave %+v, %v", changed, err)
	}
	if moved, err := changeFeed(f.Ada, sub, wire.SubscriptionChange{Address: &elsewhere.URL}); err != nil || moved.Credentials {
		t.Errorf("moving gave %+v, %v", moved, err)
	}
}

func TestAUserAgentLeavesAFeedShared(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	picky := f.Receiver()
	picky.Answer(func(w http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "Mozilla/5.0" {
			t.Errorf("the user agent is %q", r.UserAgent())
		}
		hosttest.RSSHandler(hosttest.RSSItem("a"))(w, r)
	})
	sub := f.Ada.Subscribe(wire.NewSubscription{URL: picky.URL, SubscriptionChange: wire.SubscriptionChange{UserAgent: new("Mozilla/5.0")}})
	joined := f.User("bo").Subscribe(wire.NewSubscription{URL: picky.URL})
	f.Advance(20 * time.Minute)
	if sub.Private || joined.Source != sub.Source || len(picky.Requests()) < 3 {
		t.Errorf("got %+v and %+v after %d requests", sub, joined, len(picky.Requests()))
	}
}

func TestAddingAFeedAgainChangesOnlyWhatIsGiven(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	_, err := changeFeed(f.Ada, f.Sub, wire.SubscriptionChange{Topics: &[]string{"Health, safety"}, Interval: new(5)})
	f.Must(err)
	again := f.Ada.Subscribe(wire.NewSubscription{URL: f.Sub.URL, SubscriptionChange: wire.SubscriptionChange{Edits: new(true)}})
	if !slices.Equal(again.Topics, []string{"Health, safety"}) || again.Interval != 5 || !again.Edits {
		t.Errorf("got %+v", again)
	}
}

func TestRenamingAFeedKeepsItsRules(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	f.Ada.Do(http.MethodPost, "/v1/rules", map[string]string{"when": `is(source, "Parish news")`, "action": "hold"})
	_, err := changeFeed(f.Ada, f.Sub, wire.SubscriptionChange{Title: new("Village")})
	f.Must(err)
	f.Publish(hosttest.RSSItem("b"), hosttest.RSSItem("a"))
	f.Refresh()
	hosttest.ExpectTitles(f.Ada, domain.Hold, "b")
}

func TestAnImportNeverGivesTwoCopies(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	withPassword := strings.Replace(f.Site.URL, "//", "//ada:pw@", 1)
	bo := f.User("bo")
	bo.Subscribe(wire.NewSubscription{Source: f.Sub.Source})
	report := importOPML(bo, `<opml><outline xmlUrl="`+f.Sub.URL+`" private="true"/>
		<outline xmlUrl="`+f.Site.URL+`/1"/><outline xmlUrl="`+withPassword+`/1"/>
		<outline xmlUrl="`+withPassword+`/2"/><outline xmlUrl="`+f.Site.URL+`/2"/></opml>`)
	f.Ada.Subscribe(wire.NewSubscription{URL: f.Site.URL + "/2"})
	bo.Do(http.MethodPost, "/v1/sources/join", nil)
	if report.Added != 2 || len(feedsOf(bo)) != 3 {
		t.Errorf("the report is %+v, and the feeds are %+v", report, feedsOf(bo))
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	_, empty := f.Ada.Client.ImportOPML(t.Context(), []byte("<opml><body/></opml>"))
	_, bare := f.Ada.Client.Subscribe(t.Context(), wire.NewSubscription{URL: strings.TrimPrefix(f.Sub.URL, "http://")})
	for cause, err := range map[string]error{"lists no feeds": empty, "does not begin with https://": bare} {
		if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
