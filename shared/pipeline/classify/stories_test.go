package classify_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/story"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/pipeline/classify"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

var (
	eruption = domain.Alert{Title: hosttest.FirstTelling, URL: "https://courier.example/2026/volcano"}
	retold   = domain.Alert{Title: hosttest.SecondTelling, URL: "https://herald.example/2026/tarvo"}
	third    = domain.Alert{Title: hosttest.ThirdTelling, URL: "https://gazette.example/2026/ash"}
	library  = domain.Alert{Title: "A library opens in the old mill", URL: "https://courier.example/2026/library"}
)

// newsReader follows three outlets, and has a chat.
type newsReader struct {
	hosttest.User
	chat                     hosttest.Outlet
	courier, herald, gazette feed
}

func newNewsReader(t *testing.T, options ...func(*host.Config)) newsReader {
	t.Parallel()
	user := hosttest.New(t, options...).User("ada")
	plain := wire.SubscriptionChange{}
	return newsReader{
		User: user, chat: hosttest.AddOutlet(user, domain.Slack),
		courier: follow(user, "Courier", plain), herald: follow(user, "Herald", plain), gazette: follow(user, "Gazette", plain),
	}
}

func withMeaning(c *host.Config) { c.Meaning = meaning.StandIn{} }

func (f feed) change(change wire.SubscriptionChange) {
	f.user.Do(http.MethodPatch, "/v1/subscriptions/"+f.sub.ID, change)
}

// untilDigest lets the next morning's digest go.
func (r newsReader) untilDigest() {
	r.App.SetClock(hosttest.Start.Add(20 * time.Hour))
	r.App.Advance(2 * time.Minute)
}

func (r newsReader) item(id string) domain.Item {
	return hosttest.Call[domain.Item](r.Caller, http.MethodGet, "/v1/alerts/"+id, nil)
}

func TestAChatHearsOfAnEventOnceAndAnAppOfEveryTelling(t *testing.T) {
	r := newNewsReader(t, withMeaning)
	app := hosttest.AddOutlet(r.User, domain.Webhook)
	first, second := r.courier.publish(eruption), r.herald.publish(retold)
	r.gazette.publish(third)

	r.chat.Messages(1)
	var stories []string
	for _, delivered := range app.Delivered() {
		stories = append(stories, delivered.Story)
	}
	if !slices.Equal(stories, []string{"", first.ID, first.ID}) || second.Verdict != domain.Deliver {
		t.Fatalf("the app got the stories %q, and the second verdict is %s", stories, second.Verdict)
	}
	hosttest.ExpectSaid(t, second.Deliveries[0].Text, "Another feed told this story first", "digest")

	r.untilDigest()
	digest := r.chat.Messages(2)[1]
	hosttest.ExpectSaid(t, digest.Body, "2 alerts", eruption.Title, "sent earlier", "↳", retold.Title, retold.URL, third.URL)
	if thumbs := hosttest.ThumbUpLink.FindAllString(digest.Body, -1); len(thumbs) != 1 || !strings.Contains(thumbs[0], first.ID) {
		t.Errorf("the story has the thumbs %q", thumbs)
	}
	hosttest.ExpectSaid(t, hosttest.ListPage(t, digest), "2 other tellings", retold.Title, third.Title)
	hosttest.ExpectSaid(t, r.item(second.ID).Deliveries[0].Text, "Sent to", "daily digest")
}

func TestEveryKindOfDigestNamesALaterTelling(t *testing.T) {
	r := newNewsReader(t)
	kinds := []domain.DestinationKind{domain.Discord, domain.Teams, domain.GoogleChat, domain.Mattermost, domain.Webhook}
	var outlets []hosttest.Outlet
	for _, kind := range kinds {
		outlet := hosttest.AddOutlet(r.User, kind)
		outlet.Change(wire.DestinationChange{Calm: new(true)})
		outlets = append(outlets, outlet)
	}
	r.courier.publish(eruption)
	r.herald.publish(retold)
	r.untilDigest()
	for i, outlet := range outlets {
		body := outlet.Messages(2)[1].Body
		hosttest.ExpectSaid(t, body, retold.Title, retold.URL)
		if namesFirst := strings.Contains(body, "forcing"); namesFirst == (kinds[i] == domain.Webhook) {
			t.Errorf("%s got %s", kinds[i], body)
		}
	}
}

func TestAStoryTakesOnePlaceInADigestAndUnderTheCap(t *testing.T) {
	t.Run("digest", func(t *testing.T) {
		r := newNewsReader(t)
		r.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{Digest: &domain.Digest{At: "08:00", Weekday: "monday", Size: 2}})
		for _, f := range []feed{r.courier, r.herald, r.gazette} {
			f.change(wire.SubscriptionChange{Timing: new(domain.Daily)})
		}
		r.courier.publish(eruption)
		r.herald.publish(retold)
		r.courier.publish(library)
		r.gazette.publish(third)
		r.untilDigest()
		body := r.chat.Messages(1)[0].Body
		inOrder := regexp.MustCompile("4 alerts.*forcing.*" + retold.Title + ".*" + third.Title + ".*old mill.*See all")
		if !inOrder.MatchString(body) || strings.Contains(body, "sent earlier") {
			t.Errorf("got %s", body)
		}
	})
	t.Run("cap", func(t *testing.T) {
		r := newNewsReader(t)
		r.chat.Change(wire.DestinationChange{DailyCap: new(2)})
		r.courier.publish(eruption)
		r.herald.publish(retold)
		r.courier.publish(library)
		hosttest.ExpectSaid(t, r.chat.Messages(2)[1].Body, library.Title)
	})
}

func TestATellingInterruptsWhereTheFirstDidNot(t *testing.T) {
	t.Run("routed elsewhere", func(t *testing.T) {
		r := newNewsReader(t)
		own := hosttest.AddOutlet(r.User, domain.Slack)
		r.courier.change(wire.SubscriptionChange{Destinations: &[]string{own.ID}})
		r.courier.publish(eruption)
		r.herald.publish(retold)
		r.gazette.publish(third)
		r.untilDigest()

		// The chat never had the first, so neither its messages nor their pages name it.
		messages := r.chat.Messages(2)
		_, page := hosttest.OpenLink(t, http.MethodGet, r.App.URL+hosttest.ThumbUpLink.FindString(messages[0].Body))
		hosttest.ExpectSaid(t, page, third.Title)
		if seen := messages[0].Body + messages[1].Body + page + hosttest.ListPage(t, messages[1]); strings.Contains(seen, "forcing") {
			t.Errorf("the chat learnt of the first: %s", seen)
		}
		own.Messages(2)
	})
	t.Run("waiting for a digest", func(t *testing.T) {
		r := newNewsReader(t)
		r.courier.change(wire.SubscriptionChange{Timing: new(domain.Weekly)})
		r.courier.publish(eruption)
		r.herald.publish(retold)
		hosttest.ExpectSaid(t, r.chat.Messages(1)[0].Body, retold.Title)
	})
}

func TestWhatIsNeverFolded(t *testing.T) {
	for name, before := range map[string]func(r newsReader){
		"by a rule":  func(r newsReader) { r.Rule(`source == "Herald"`, domain.Deliver) },
		"unfiltered": func(r newsReader) { r.herald.change(wire.SubscriptionChange{Mode: new(domain.Unfiltered)}) },
		"turned off": func(r newsReader) { r.herald.change(wire.SubscriptionChange{EveryTelling: new(true)}) },
		"all off":    func(r newsReader) { r.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{EveryTelling: new(true)}) },
		"first held": func(r newsReader) { r.Rule(`source == "Courier"`, domain.Hold) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newNewsReader(t, withMeaning)
			before(r)
			r.courier.publish(eruption)
			if got := r.herald.publish(retold); got.Story != "" || got.Outcome() != "Delivered" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestWhatARuleDeliversBeginsAStoryWithoutBeingEncoded(t *testing.T) {
	encoder := &watchedEncoder{}
	r := newNewsReader(t, func(c *host.Config) { c.Meaning = encoder })
	r.Rule(`source == "Courier"`, domain.Deliver)
	first, second := r.courier.publish(eruption), r.herald.publish(retold)
	if second.Story != first.ID || encoder.saw("forcing") {
		t.Errorf("the story is %q, after encoding %q", second.Story, encoder.texts)
	}
}

func TestBacklogAndTeammatesAlertsBeginNoStory(t *testing.T) {
	r := newNewsReader(t)
	site := r.App.Receiver()
	site.Answer(hosttest.RSSHandler(hosttest.RSSItem(eruption.Title)))
	r.Subscribe(wire.NewSubscription{URL: site.URL + "/feed", Backlog: new(0)})
	follow(r.App.User("bo"), "Gazette", wire.SubscriptionChange{}).publish(third)
	r.herald.list(retold)
	r.App.Advance(time.Minute)
	if got := r.Latest(); got.Title != retold.Title || got.Story != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTellingsThatArriveAtOnceInSeveralProcessesInterruptOnce(t *testing.T) {
	r := newNewsReader(t, withMeaning)
	r.courier.list(eruption)
	r.herald.list(retold)
	r.gazette.list(third)
	var workers sync.WaitGroup
	for range 3 {
		message, _ := r.App.Queues.Take(queue.Classify)
		process, step := *r.App.Pipeline, *r.App.Pipeline.Classify
		step.Sketches = classify.NewSketchCache()
		process.Classify = &step
		workers.Go(func() {
			if err := process.Handle(t.Context(), queue.Classify, message.Body); err != nil {
				t.Error(err)
			}
			r.App.Queues.Done(message)
		})
	}
	workers.Wait()
	r.App.Advance(time.Minute)
	r.chat.Messages(1)
}

// Another worker has entered the first telling, and has yet to decide it.
func TestATellingWaitsForOneThatIsBeingDecided(t *testing.T) {
	r := newNewsReader(t)
	r.courier.list(eruption)
	message, _ := r.App.Queues.Take(queue.Classify)
	sketch := story.NewSketch(eruption, nil)
	sketch.Alert = regexp.MustCompile(`"alerts":\["(\w+)"`).FindStringSubmatch(string(message.Body))[1]
	sketch.Source = r.courier.sub.Source
	sketch.Entered = r.App.Now().Unix()
	_, err := r.App.Store.AppendSketches(t.Context(), r.Team, 0, []domain.Sketch{sketch}, story.Window)
	r.App.Must(err)

	r.herald.list(retold)
	r.App.Drain()
	r.chat.Messages(0)
	r.App.Must(r.App.Pipeline.Handle(t.Context(), queue.Classify, message.Body))
	r.App.Queues.Done(message)
	r.App.Advance(time.Minute)
	hosttest.ExpectSaid(t, r.chat.Messages(1)[0].Body, "forcing")
}

func TestASecondLookDoesNotInterruptWithAStoryThatCameSince(t *testing.T) {
	r := newNewsReader(t)
	r.courier.change(wire.SubscriptionChange{MutedUntil: new(r.App.Now().Add(time.Minute))})
	held := r.courier.publish(eruption)
	first := r.herald.publish(retold)
	team, err := r.App.Store.Team(t.Context(), r.Team)
	r.App.Must(err)
	asByModel := func(d *domain.Decision) { d.Assessment = &domain.Assessment{} }
	r.App.Must(r.App.Store.AmendDecision(t.Context(), team, store.DecisionRef{User: r.ID, Alert: held.ID}, asByModel))
	r.App.Advance(2 * time.Minute)

	look := domain.Batch{Team: r.Team, Source: held.Source, Alerts: []string{held.ID}, Users: []string{r.ID}, SecondLook: true}
	r.App.Must(r.App.Pipeline.Jobs.Submit(t.Context(), domain.Job{Batch: &look}))
	r.App.Advance(time.Minute)
	r.chat.Messages(1)
	r.untilDigest()
	if got := r.item(held.ID); got.Story != first.ID || got.Outcome() != "Delivered" {
		t.Errorf("got %+v", got)
	}
}

func TestNotTheSameStorySendsTheAlertOnce(t *testing.T) {
	r := newNewsReader(t)
	app := hosttest.AddOutlet(r.User, domain.Webhook)
	first, second := r.courier.publish(eruption), r.herald.publish(retold)
	if tellings := hosttest.List[domain.Item](r.Caller, "/v1/alerts/"+second.ID+"/story"); len(tellings) != 2 || tellings[0].ID != first.ID {
		t.Fatalf("the story has %+v", tellings)
	}
	for range 2 {
		r.Do(http.MethodDelete, "/v1/alerts/"+second.ID+"/story", nil)
		r.App.Advance(3 * time.Second)
	}
	r.untilDigest()
	hosttest.ExpectSaid(t, r.chat.Messages(2)[1].Body, retold.Title)
	app.Messages(2)
	tellings := hosttest.List[domain.Item](r.Caller, "/v1/alerts/"+first.ID+"/story")
	if got := r.item(second.ID); got.Story != "" || got.Outcome() != "Delivered" || len(tellings) != 1 {
		t.Errorf("got %+v, and a story of %d", got, len(tellings))
	}
	if err := r.App.User("bo").Try(http.MethodDelete, "/v1/alerts/"+second.ID+"/story", nil); err == nil {
		t.Error("a teammate could unfold it")
	}
}

func TestADigestsPageCanUnfold(t *testing.T) {
	r := newNewsReader(t)
	r.courier.publish(eruption)
	second := r.herald.publish(retold)
	r.untilDigest()
	action := regexp.MustCompile(`action="([^"]+/unfold)"`).FindStringSubmatch(hosttest.ListPage(t, r.chat.Messages(2)[1]))
	address := r.App.URL + html.UnescapeString(action[1])
	hosttest.OpenLink(t, http.MethodGet, address)
	if r.item(second.ID).Story == "" {
		t.Fatal("a GET unfolded it")
	}
	hosttest.OpenLink(t, http.MethodPost, address)
	r.App.Advance(3 * time.Second)
	hosttest.ExpectSaid(t, r.chat.Messages(3)[2].Body, retold.Title)
}

func TestAStoryIsOneQuestionAndItsThumbOneRating(t *testing.T) {
	r := newNewsReader(t)
	first, second := r.courier.publish(eruption), r.herald.publish(retold)
	questions := func() []domain.Item {
		return hosttest.Call[wire.Teach](r.Caller, http.MethodGet, "/v1/teach", nil).Items
	}
	if asked := questions(); len(asked) != 1 || asked[0].ID != first.ID {
		t.Errorf("Teach asks %+v", asked)
	}
	r.Do(http.MethodPut, "/v1/alerts/"+second.ID+"/rating", wire.NewRating{Rating: domain.Up})
	r.App.Drain()
	if ratings := hosttest.List[wire.Entry](r.Caller, "/v1/ratings"); len(ratings) != 1 || len(questions()) != 0 {
		t.Errorf("there are %d ratings, and Teach asks %+v", len(ratings), questions())
	}
}

func TestAPrivateFeedsStoryIsItsOwnersAndIsErasedWithThem(t *testing.T) {
	r := newNewsReader(t)
	bo := r.App.User("bo")
	bo.Subscribe(wire.NewSubscription{Source: r.herald.sub.Source, Backlog: new(0)})
	first := hosttest.Tell(bo, "Private wire", eruption.Title)
	if ofAda := r.herald.publish(retold); !first.Private || ofAda.Story != "" || bo.Latest().Story != first.ID {
		t.Fatalf("Ada has %+v, and Bo %+v", ofAda, bo.Latest())
	}

	r.App.Operator.Do(http.MethodDelete, "/v1/users/"+bo.ID, nil)
	r.App.Advance(time.Hour)
	sketches, _, err := r.App.Store.SketchesAfter(t.Context(), r.Team, 0, hosttest.Start, story.MaxSketches)
	r.App.Must(err)
	if len(sketches) != 1 || sketches[0].Owner != "" {
		t.Errorf("the log still has %+v", sketches)
	}
}

// BenchmarkStories decides one alert for 200 users who each have a chat, in a team that gets 5,000 alerts a day.
// Every third alert is a later telling. The time for a real sentence vector is not included.
func BenchmarkStories(b *testing.B) {
	for _, c := range []struct {
		name string
		days int
		off  bool
	}{{"off", 0, true}, {"first day", 0, false}, {"after 2 days", 2, false}, {"after 10 days", 10, false}} {
		b.Run(c.name, func(b *testing.B) {
			team := newBusyTeam(b, c.off)
			for range c.days * 50 {
				team.pass(b, 100)
			}
			team.decide(b) // the first reads the log
			folded := 0
			for b.Loop() {
				if team.decide(b).Folded {
					folded++
				}
			}
			b.ReportMetric(float64(folded)/float64(b.N), "folded/op")
		})
	}
}

// busyTeam is 200 users who follow three feeds.
type busyTeam struct {
	*hosttest.App
	users, sources []string
	alerts         int
	lastPage       store.SketchPage
}

func newBusyTeam(b *testing.B, everyTelling bool) *busyTeam {
	team := &busyTeam{App: hosttest.New(b, withMeaning)}
	site := team.Receiver()
	site.Answer(hosttest.RSSHandler())
	for n := range domain.MaxUsers {
		user := team.User(fmt.Sprint("user", n))
		user.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{EveryTelling: &everyTelling})
		user.Do(http.MethodPost, "/v1/destinations", map[string]string{"kind": "slack", "url": site.URL})
		team.users = append(team.users, user.ID)
		team.sources = nil
		for outlet := range 3 {
			sub := user.Subscribe(wire.NewSubscription{URL: fmt.Sprint(site.URL, "/", outlet), Backlog: new(0)})
			team.sources = append(team.sources, sub.Source)
		}
	}
	return team
}

// next makes up the next alert, 17 seconds after the last.
func (team *busyTeam) next() domain.Alert {
	n := team.alerts
	team.alerts++
	team.SetClock(team.Now().Add(24 * time.Hour / 5000))
	var words []string
	event := n - n%3/2 // the third of three retells the second
	for i := range 9 {
		words = append(words, strings.Map(func(r rune) rune { return 'b' + r%20 }, domain.HashID(6, fmt.Sprint(event, i))))
	}
	if event != n {
		words = words[2:]
	}
	return domain.Alert{ID: domain.AlertID(team.Now(), 0, ""), Source: team.sources[n%3], Title: strings.Join(words, " ")}
}

// pass lets some alerts go by, and leaves only their sketches.
func (team *busyTeam) pass(b *testing.B, alerts int) {
	var sketches []domain.Sketch
	for range alerts {
		alert := team.next()
		vectors, err := meaning.StandIn{}.Encode(b.Context(), []string{alert.Title})
		team.Must(err)
		sketches = append(sketches, story.NewSketch(alert, vectors[0]))
	}
	var err error
	team.lastPage, err = team.Store.AppendSketches(b.Context(), domain.DefaultTeam, team.lastPage, sketches, story.Window)
	team.Must(err)
}

// decide returns one user's delivery of the next alert.
func (team *busyTeam) decide(b *testing.B) domain.Delivery {
	alert := team.next()
	record, err := team.Store.Team(b.Context(), domain.DefaultTeam)
	team.Must(err)
	team.Must(team.Store.SaveAlerts(b.Context(), record, []domain.Alert{alert}))
	batch := domain.Batch{Team: record.ID, Source: alert.Source, Alerts: []string{alert.ID}, Users: team.users}
	jobs, err := team.Pipeline.Classify.Classify(b.Context(), batch)
	team.Must(err)
	return jobs[0].Wakes[0].Fresh[0]
}
