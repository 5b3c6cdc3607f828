package reader_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func TestSourcesFollowTheReadersFeeds(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	gone := s.reader.AddFeed("Gone", "World")
	ruled := s.reader.AddFeed("Ruled", "World")
	s.poll()
	s.user.Rule(`source == "Ruled"`, domain.Hold)
	news := subscriptionNamed(t, s.user, "News")
	s.user.Do(http.MethodPatch, "/v1/subscriptions/"+news.ID, wire.SubscriptionChange{Topics: &[]string{"World", "mine"}})

	s.reader.EditFeed(s.feed, "Q&A", "Work")
	s.reader.EditFeed(ruled, "Renamed", "World")
	s.reader.RemoveFeed(gone)
	held := s.reader.Add(ruled, greadertest.Entry{Title: "anything"})
	s.poll()

	if sub := subscriptionNamed(t, s.user, "Q&A"); sub.ID != news.ID || !slices.Equal(sub.Topics, []string{"Work", "mine"}) {
		t.Errorf("the feed is %+v, want the same one with its new folder and the user's own topic", sub)
	}
	if subs := hosttest.List[wire.Subscription](s.user.Caller, "/v1/subscriptions"); len(subs) != 3 {
		t.Errorf("the subscriptions are %+v, want the reader and two feeds", subs)
	}
	s.expectRead(held, true)
	if seen := hosttest.List[wire.Source](s.User("bob").Caller, "/v1/sources"); len(seen) != 0 {
		t.Errorf("a teammate sees %+v", seen)
	}
	if err := s.user.Try(http.MethodDelete, "/v1/subscriptions/"+news.ID, nil); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("removing a feed of the reader gave %v, want a refusal", err)
	}
}

func TestTheArchiveOfAFeedAddedLaterIsBacklog(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	later := s.reader.AddFeed("Later", "World")
	old := s.reader.Add(later, greadertest.Entry{Title: "old noise", Published: s.Now().AddDate(0, -1, 0)})
	fresh := s.reader.Add(later, greadertest.Entry{Title: "noise"})
	s.poll()
	s.expectRead(old, false)
	s.expectRead(fresh, true)
	if verdict := historyByTitle(s.user)["old noise"].Verdict; verdict != domain.Backlog {
		t.Errorf("the old entry's verdict is %q, want backlog", verdict)
	}
}

func TestABackdatedEntryOfAFeedAddedLaterIsNews(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	later := s.reader.AddFeed("Later", "World")
	s.poll()
	s.SetClock(s.Now().AddDate(0, 0, 7))
	backdated := s.reader.Add(later, greadertest.Entry{Title: "noise", Published: s.Now().AddDate(0, -1, 0)})
	s.poll()
	s.expectRead(backdated, true)
}

func TestAFeedAddedWhileNobodyPollsLosesNoNews(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	later := s.reader.AddFeed("Later", "World")
	s.reader.Add(later, greadertest.Entry{Title: "archive", Published: s.Now().AddDate(0, -1, 0)})
	s.reader.Add(later, greadertest.Entry{Title: "news"})
	s.SetClock(s.Now().AddDate(0, 0, 3))
	s.poll()
	history := historyByTitle(s.user)
	if archive, news := history["archive"].Verdict, history["news"].Verdict; archive != domain.Backlog || news != domain.Deliver {
		t.Errorf("the archive's verdict is %q and the news's %q, want backlog and deliver", archive, news)
	}
}

func TestAnUnchangedLargeReaderCostsAFewRequestsAndNoWrite(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		meter := &meteredTable{}
		s := newScene(t, product, meter.install)
		for f := range 499 {
			feed := s.reader.AddFeed(fmt.Sprint("Feed ", f), "World")
			for e := range 100 {
				s.reader.Add(feed, greadertest.Entry{Title: fmt.Sprint("entry ", f, " ", e), Read: e%4 > 0, Starred: e == 0})
			}
		}
		s.connect(greadertest.Password)
		s.held("noise")
		if reader, err := s.user.Client.Reader(t.Context()); err != nil || reader.Feeds != 500 || reader.Examples != 499 {
			t.Errorf("the connection is %+v (%v), want 500 feeds and 499 examples", reader, err)
		}

		requests, reads, writes := s.reader.Requests(), meter.reads.Load(), meter.writes.Load()
		s.user.Do(http.MethodPost, "/v1/reader/refresh", nil)
		requests, reads, writes = s.reader.Requests()-requests, meter.reads.Load()-reads, meter.writes.Load()-writes
		if requests > 6 || reads > 8 || writes > 0 {
			t.Errorf("an unchanged poll made %d requests, read %d records and made %d writes", requests, reads, writes)
		}
	})
}

func TestAKeptEntryNeedsNoDestination(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	s.add("news")
	s.poll()
	if outcome := s.user.Latest().Outcome(); outcome != "Kept" {
		t.Errorf("the outcome is %q, want Kept", outcome)
	}
}

func TestAnotherAccountIsRefusedWhileOneIsConnected(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	other := greadertest.New(t, domain.FreshRSS, s.Now)
	request := wire.NewReader{URL: other.URL, Username: greadertest.Username, Password: greadertest.Password}
	if err := s.user.Try(http.MethodPut, "/v1/reader", request); !errors.Is(err, domain.ErrExists) {
		t.Errorf("connecting gave %v, want a refusal", err)
	}
}

// expectNothingLeft fails if the table has the reader's password, or any record of a connection.
func (s *scene) expectNothingLeft() {
	s.T.Helper()
	items, _, err := s.Table.Scan(s.T.Context(), table.Key{}, 100_000)
	s.Must(err)
	for _, item := range items {
		kind := store.Describe(item.Key).KindName
		ofReader := slices.Contains(strings.Fields("reader progress entries sources subscriptions followers due"), kind)
		if ofReader || bytes.Contains(item.Data, []byte(greadertest.Password)) {
			s.T.Errorf("%v is left", item.Key)
		}
	}
}

func TestDisconnectingLeavesNothingAndNeedsNoReader(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	id := s.held("noise")
	s.failing("/", http.StatusBadGateway)
	s.Advance(time.Hour)
	result, err := s.user.Client.DisconnectReader(t.Context(), wire.Disconnection{})
	if err != nil || !result.Finished {
		t.Errorf("disconnecting gave %+v (%v), want it finished", result, err)
	}
	s.expectRead(id, true)
	s.expectNothingLeft()
}

func TestAReaderIsErasedWithItsUser(t *testing.T) {
	s := connectedScene(t, domain.Miniflux)
	s.held("noise")
	s.Operator.Do(http.MethodDelete, "/v1/users/"+s.user.ID, nil)
	s.Advance(15 * time.Minute)
	s.expectNothingLeft()
}

func TestAConnectionGoesOnAfterARestore(t *testing.T) {
	s := connectedScene(t, domain.FreshRSS)
	undone := s.held("undone noise")
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), backup.Remote{Client: s.Operator.Client}, &file)
	s.Must(err)

	restored := hosttest.New(t)
	restored.SetClock(s.Now())
	_, err = backup.Restore(t.Context(), backup.Remote{Client: restored.Operator.Client}, bytes.NewReader(file.Bytes()))
	s.Must(err)
	s.App = restored
	s.user.Caller = restored.With(s.user.Token)
	s.reader.SetRead(undone, false)
	s.held("noise")
	s.expectRead(undone, false)
	s.expectRating("undone noise", domain.Up)
}

func TestAReaderInAConfiguration(t *testing.T) {
	s := newScene(t, domain.FreshRSS)
	entry := wire.NewReader{URL: s.reader.URL, Username: greadertest.Username, Password: "${SECRET}"}
	entry.Mode = new(domain.Shadow)
	apply := func(config wire.Config, secret string) []wire.Step {
		request := wire.Apply{Config: config, Variables: map[string]string{"SECRET": secret}}
		result, err := s.user.Client.Apply(t.Context(), request)
		if err != nil || len(result.Failed) > 0 {
			t.Fatalf("applying gave %+v (%v)", result, err)
		}
		return result.Changes
	}
	apply(wire.Config{Reader: &entry}, greadertest.Password)
	if mode := subscriptionNamed(t, s.user, "News").Mode; mode != domain.Shadow {
		t.Errorf("the feed's mode is %s, want the file's", mode)
	}

	exported, err := s.user.Client.Config(t.Context())
	s.Must(err)
	if exported.Reader.Password != "${FEEDME_READER_PASSWORD}" || len(exported.Feeds)+len(exported.Inboxes) > 0 {
		t.Errorf("the export is %+v, want a reader without its password or its feeds", exported)
	}
	if changes := slices.Concat(apply(exported, ""), apply(wire.Config{Reader: &entry}, greadertest.Password)); len(changes) > 0 {
		t.Errorf("applying the same again made the changes %v", changes)
	}
	s.reader.SetPassword("new")
	entry.Mode = nil
	apply(wire.Config{Reader: &entry}, "new")
	s.held("noise")
}

func TestAnAddressWithoutASchemeIsTriedWithHTTPSOnly(t *testing.T) {
	s := newScene(t, domain.Miniflux)
	address := strings.TrimPrefix(s.reader.URL, "http://")
	request := wire.NewReader{URL: address, Username: greadertest.Username, Password: greadertest.Password}
	err := s.user.Try(http.MethodPut, "/v1/reader", request)
	if err == nil || !strings.Contains(err.Error(), "with https://") || s.reader.Requests() > 0 {
		t.Errorf("connecting gave %v after %d plain requests", err, s.reader.Requests())
	}
}
