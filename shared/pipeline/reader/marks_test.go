package reader_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/wire"
)

func TestOnlyWhatIsNewAndHeldIsMarkedRead(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := newScene(t, product)
		old := s.add("old noise")
		oldAndRead := s.reader.Add(s.feed, greadertest.Entry{Title: "old and read noise", Read: true})
		s.connect(greadertest.Password)
		_, receiver := s.user.Destination(domain.Webhook)

		s.reader.SetRead(oldAndRead, false)
		held := s.add("new noise")
		backdated := s.reader.Add(s.feed, greadertest.Entry{Title: "dated noise", Published: s.Now().AddDate(-9, 0, 0)})
		starred := s.reader.Add(s.feed, greadertest.Entry{Title: "starred noise", Starred: true})
		kept := s.add("news")
		s.poll()

		for id, want := range map[domain.EntryID]bool{
			old: false, oldAndRead: false, held: true, backdated: true, starred: false, kept: false,
		} {
			s.expectRead(id, want)
		}
		if got := receiver.Delivered(); len(got) != 1 || got[0].Title != "news" {
			t.Errorf("the destination got %+v, want only the kept entry", got)
		}
	})
}

func TestShadowModeChangesNothing(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	s.user.Do(http.MethodPatch, "/v1/reader", wire.ReaderChange{Mode: new(domain.Shadow)})
	later := s.reader.AddFeed("Later", "World")
	ids := []domain.EntryID{s.add("noise"), s.reader.Add(later, greadertest.Entry{Title: "more noise"})}
	s.poll()
	s.user.Do(http.MethodPatch, "/v1/reader", wire.ReaderChange{Mode: new(domain.Auto)})
	s.poll()
	for _, id := range ids {
		s.expectRead(id, false)
	}
	s.held("noise after the shadow")
}

func TestMarkingAHeldEntryUnreadIsALikeAndStands(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		id := s.held("noise")
		s.reader.SetRead(id, false)
		s.poll()
		s.expectRating("noise", domain.Up)

		s.user.Rate(s.user.Latest().ID, domain.Down)
		s.reader.SetRead(id, true)
		s.poll()
		s.reader.SetRead(id, false)
		s.poll()
		s.expectRead(id, false)
		s.expectRating("noise", domain.Down)
	})
}

func TestReadingIsNoRatingAndALaterUnreadStands(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		kept := s.add("news")
		early := s.reader.Add(s.feed, greadertest.Entry{Title: "noise read early", Read: true})
		s.poll()
		s.reader.SetRead(kept, true)
		s.poll()
		s.reader.SetRead(kept, false)
		s.reader.SetRead(early, false)
		s.poll()
		s.expectRead(early, false)
		s.expectRating("news", domain.Withdrawn)
		s.expectRating("noise read early", domain.Withdrawn)
	})
}

func TestMinifluxTellsOfAnUnreadBetweenTwoPolls(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	id := s.add("noise")
	s.SetClock(s.Now().Add(2 * time.Second))
	s.reader.SetRead(id, true)
	s.reader.SetRead(id, false)
	s.poll()
	s.expectRead(id, false)
}

func TestAStarIsALikeUntilItIsTakenAway(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := newScene(t, product)
		old := s.add("old")
		for range 400 { // which keep the old one out of the sample that is taken at connecting
			s.add("filler")
		}
		s.connect(greadertest.Password)
		held := s.held("noise")
		ids := map[string]domain.EntryID{"old": old, "noise": held, "news": s.add("news")}
		for _, starred := range []bool{true, false, true, false} {
			for _, id := range ids {
				s.reader.SetStarred(id, starred)
			}
			s.poll()
			for title := range ids {
				s.expectRating(title, map[bool]domain.Thumb{true: domain.Up}[starred])
			}
			s.expectRead(held, true)
		}
	})
}

func TestTakingAStarAwayLeavesOtherRatings(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	ids := []domain.EntryID{s.add("liked before"), s.add("disliked after"), s.held("noise marked unread")}
	s.like("liked before")
	s.reader.SetRead(ids[2], false)
	for _, id := range ids {
		s.reader.SetStarred(id, true)
	}
	s.poll()
	s.user.Rate(historyByTitle(s.user)["disliked after"].ID, domain.Down)
	for _, id := range ids {
		s.reader.SetStarred(id, false)
	}
	s.poll()
	s.expectRating("liked before", domain.Up)
	s.expectRating("disliked after", domain.Down)
	s.expectRating("noise marked unread", domain.Up)
}

func TestAVoteInSlackDoesNotPinAStarsLike(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	slack := s.user.SlackApp()
	id := s.add("news")
	s.reader.SetStarred(id, true)
	s.poll()
	slack.Press("U1", slack.Channel.Requests()[0].Buttons()[0][1])
	s.poll()
	s.expectRating("news", domain.Up)
	s.reader.SetStarred(id, false)
	s.poll()
	s.expectRating("news", domain.Down)
}

func TestAStarCountsAfterTheHistoryHasExpired(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	id := s.add("news")
	s.poll()
	s.SetClock(s.Now().AddDate(0, 0, domain.DefaultHistoryDays+1))
	s.reader.SetStarred(id, true)
	s.poll()
	s.expectRating("news", domain.Up)
}

func TestAPublishersTagIsNoStar(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	s.reader.Add(s.feed, greadertest.Entry{Title: "news", Tags: []string{"user/-/state/com.google/starred"}})
	s.poll()
	s.expectRating("news", domain.Withdrawn)
}

func TestALikeInFeedMeBringsAnEntryBackOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		s := connectedScene(t, product)
		id := s.held("noise")
		s.like("noise")
		s.expectRead(id, false)

		s.reader.SetRead(id, true)
		s.like("noise")
		s.poll()
		s.expectRead(id, true)
	})
}

func TestADuplicateIsMarkedOnlyIfTheReaderHasTheFirst(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	other := s.reader.AddFeed("Other", "World")
	story := func(name string) greadertest.Entry {
		return greadertest.Entry{Title: "A long headline about the " + name + " affair", URL: "https://example.org/2026/" + name}
	}
	site := s.Receiver()
	site.Answer(hosttest.RSSHandler())
	s.user.Subscribe(wire.NewSubscription{URL: site.URL})
	site.Answer(hosttest.RSSHandler("<item><title>" + story("outside").Title + "</title><link>" + story("outside").URL + "</link></item>"))
	s.reader.Add(s.feed, story("inside"))
	s.Advance(20 * time.Minute)

	inside := s.reader.Add(other, story("inside"))
	outside := s.reader.Add(other, story("outside"))
	s.poll()
	for _, item := range s.user.History()[:2] {
		if item.Verdict != domain.Duplicate {
			t.Errorf("%q has the verdict %s, want a duplicate", item.Title, item.Verdict)
		}
	}
	s.expectRead(inside, true)
	s.expectRead(outside, false)
}

// overturn replaces the hold of the latest alert with a delivery, as a second look would.
func (s *scene) overturn(change func(*domain.Decision)) {
	user := domain.User{Team: s.user.Team, ID: s.user.ID}
	_, decision, err := s.Store.HistoryItem(s.T.Context(), user, s.user.Latest().ID)
	s.Must(err)
	decision.Verdict = domain.Deliver
	decision.Reason.By = domain.ByModel
	change(&decision)
	team, err := s.Store.Team(s.T.Context(), user.Team)
	s.Must(err)
	_, _, err = s.Store.Overturn(s.T.Context(), team, decision)
	s.Must(err)
}

func TestALaterTellingIsMarkedOnlyOnRequest(t *testing.T) {
	for _, asked := range []bool{false, true} {
		s := connectedScene(t, domain.Miniflux)
		s.user.Do(http.MethodPatch, "/v1/reader", wire.ReaderChange{MarkTellings: &asked})
		s.add("the first telling")
		s.poll()
		first := s.user.Latest().ID

		later := s.add("noise, to be made a telling before its mark")
		s.user.Do(http.MethodPost, "/v1/reader/refresh", nil)
		s.Drain()
		s.overturn(func(d *domain.Decision) { d.Story = first })
		s.poll()
		s.expectRead(later, asked)
	}
}

func TestASecondLookMarksAnEntryUnreadAgain(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	id := s.held("noise")
	s.overturn(func(d *domain.Decision) { d.Reason.By = domain.BySecondLook })
	item := s.user.Latest()
	look := domain.Batch{Team: s.user.Team, Source: item.Source, Alerts: []string{item.ID}, Users: []string{s.user.ID}, SecondLook: true}
	s.Must(s.Pipeline.Jobs.Submit(t.Context(), domain.Job{Batch: &look}))
	s.poll()
	s.expectRead(id, false)
	s.expectRating("noise", domain.Withdrawn)
}
