package outbox_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

func TestDailyAndWeeklyDigests(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Set(wire.SettingsChange{TimeZone: new("America/New_York"), Digest: &domain.Digest{At: "09:30", Weekday: "Sunday"}})
	pushAs := func(timing domain.Timing, n int) []string {
		hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: &timing})
		return r.Push(n)
	}
	r.Until("2026-03-02T10:00:00-05:00")
	weekly, daily := pushAs(domain.Weekly, 1), pushAs(domain.Daily, 7)
	weekly, daily = append(weekly, pushAs(domain.Weekly, 1)...), append(daily, pushAs(domain.Daily, 7)...)

	for i, want := range []struct {
		at, heading string
		titles      []string
	}{
		{"2026-03-03T09:30:00-05:00", "Your daily digest: 14 alerts", daily},
		{"2026-03-08T09:30:00-04:00", "Your weekly digest: 2 alerts", weekly}, // the clocks changed that night
	} {
		r.Until(want.at)
		digest := r.Outlet.Messages(i + 1)[i]
		hosttest.ExpectSaid(t, digest.Body, want.heading)
		due, _ := time.Parse(time.RFC3339, want.at)
		if !digest.Time.Equal(due) || !slices.Equal(hosttest.NamedIn(hosttest.ListPage(t, digest)), want.titles) {
			t.Errorf("%s came at %v with %v", want.heading, digest.Time, hosttest.NamedIn(hosttest.ListPage(t, digest)))
		}
	}
	r.Until("2026-03-10T00:00:00Z")
	r.Outlet.Messages(2)
}

func TestADigestWaitsForQuietHoursToEnd(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	r.Push(1)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "12:20", Until: "12:45"}, Digest: &domain.Digest{At: "12:30"}})
	r.App.Advance(44 * time.Minute)
	r.Outlet.Messages(0)
	r.App.Advance(2 * time.Minute)
	hosttest.ExpectSaid(t, r.Outlet.Messages(1)[0].Body, "Your daily digest: 1 alert")
}

func TestAWebhooksDigestHoldsUpNoAlert(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:05"}})
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	r.Push(12)
	r.Outlet.Reply(http.StatusBadRequest, "unknown type")
	r.App.Advance(time.Hour)
	r.Outlet.Reply(http.StatusOK, "ok")
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Instant)})
	r.Push(1)

	// The alert does not wait for the digest, and its success ends the digest's backoff.
	digest := r.Outlet.Messages(2)[1]
	var event struct {
		Type string
		Data struct {
			Alerts []domain.Item
			More   int
		}
	}
	r.App.Must(json.Unmarshal([]byte(digest.Body), &event))
	if event.Type != "alerts.digest" || len(event.Data.Alerts) != 10 || event.Data.More != 2 || !signedWith(r.Outlet.Secret, digest) ||
		digest.Header.Get("Webhook-Id") != r.Outlet.Requests()[0].Header.Get("Webhook-Id") {
		t.Errorf("got %v", digest)
	}
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestADigestIsRankedAndHasTheDaysCheckIn(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	s.SetClock(s.Now().AddDate(0, 0, 14).Truncate(24 * time.Hour).Add(12 * time.Hour))
	ada := s.Users[0]
	r := &hosttest.Reader{User: ada, News: s.Inbox, Outlet: hosttest.AddOutlet(ada, domain.Slack)}
	elsewhere := hosttest.AddOutlet(ada, domain.Mattermost)
	hosttest.ChangeFollowing(ada, s.Inbox, wire.SubscriptionChange{Timing: new(domain.Daily), Destinations: &[]string{"slack"}})
	s.SetClock(s.Now().Add(time.Second))
	r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "13:00"}})

	alerts := make([]wire.PushedAlert, 40)
	for i := range alerts {
		author := []string{"Marketing", "Marketing", "Security"}[i%3]
		alerts[i] = wire.PushedAlert{Title: fmt.Sprintf("Item %04d from %s", i, author), Author: author}
	}
	s.Inbox.Push(alerts...)
	items := ada.History()[:len(alerts)]
	slices.Reverse(items)
	slices.SortStableFunc(items, func(a, b domain.Item) int { return int(1e9 * float64(*b.Score-*a.Score)) })
	kept := slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool { return item.Verdict == domain.Hold })
	s.Advance(time.Hour)

	digest := r.Outlet.Accepted()[0]
	parts := r.Outlet.Accepted()
	for _, sequel := range parts[1:] {
		digest.Body += sequel.Body
	}
	scoresIn := func(text string) (scores []float32) {
		for _, title := range hosttest.NamedIn(text) {
			scores = append(scores, *items[slices.IndexFunc(items, func(item domain.Item) bool { return strings.HasPrefix(item.Title, title) })].Score)
		}
		return scores
	}
	isSpotCheck := func(item domain.Item) bool { return item.Reason.By == domain.BySpotCheck }
	scoresOf := func(items []domain.Item) (scores []float32) {
		for _, item := range items {
			scores = append(scores, *item.Score)
		}
		return scores
	}
	top, rest, _ := strings.Cut(digest.Body, notify.CheckInHeading)
	best := scoresOf(kept[:10])
	if slices.ContainsFunc(kept, isSpotCheck) { // it takes one of the ten places
		best = best[:1]
	}
	if !slices.Equal(scoresIn(top)[:len(best)], best) || len(scoresIn(rest)) != 5 || !strings.Contains(rest, "None of these") {
		t.Errorf("the digest lists %v, then %v", hosttest.NamedIn(top), hosttest.NamedIn(rest))
	}
	if page := hosttest.ListPage(t, digest); len(hosttest.ThumbUpLink.FindAllString(digest.Body, -1)) != 15 || len(hosttest.ThumbUpLink.FindAllString(page, -1)) != len(kept)+5 {
		t.Errorf("thumbs are missing from the digest or its page: %s", digest.Body)
	}

	// No second check-in follows, and a day with nothing new has no digest.
	r.Doze(26*time.Hour, time.Hour)
	r.Outlet.Messages(len(parts))
	elsewhere.Messages(0)
}

func TestADigestShowsAsManyAsTheUserChose(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Slack, domain.Discord, domain.Ntfy} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01", Size: 35}})
			hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
			r.Push(60)
			r.App.Advance(5 * time.Minute)
			var shown []string
			messages := r.Outlet.Accepted()
			for _, message := range messages {
				shown = append(shown, hosttest.NamedIn(message.Body)...)
			}
			if !slices.Equal(shown, r.Pushed[:35]) {
				t.Errorf("%d messages show %v", len(messages), shown)
			}
			hosttest.ExpectSaid(t, messages[0].Body, "Your daily digest: 60 alerts", "/teach")
			hosttest.ExpectSaid(t, messages[len(messages)-1].Body, "25 more")
		})
	}
}

func TestADigestsPageIsRightAtAnySize(t *testing.T) {
	for size, showing := range map[int][]string{
		200: nil,
		201: {"Showing 1 to 200.", "Showing 201 to 201."},
		400: {"Showing 1 to 200.", "Showing 201 to 400."},
	} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01"}})
			hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
			r.Push(size)
			r.App.Advance(2 * time.Minute)
			pages := hosttest.ListPage(t, r.Outlet.Messages(1)[0])
			hosttest.ExpectSaid(t, pages, showing...)
			headings := strings.Count(pages, fmt.Sprintf("<h1>%d alerts", size))
			if headings != max(1, len(showing)) || strings.Contains(pages, "are gone") || len(hosttest.NamedIn(pages)) != size {
				t.Errorf("%d pages have the count, and they name %d alerts", headings, len(hosttest.NamedIn(pages)))
			}
		})
	}
}

func TestADigestSaysHowManyWereHeld(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	s.SetClock(s.Now().Add(48 * time.Hour))
	hook := hosttest.AddOutlet(ada, domain.Webhook)
	hosttest.ChangeFollowing(ada, s.Inbox, wire.SubscriptionChange{Timing: new(domain.Daily)})
	items := append(s.Push("Marketing", 30), s.Push("Security", 3)...)
	held := len(slices.DeleteFunc(items, func(item domain.Item) bool { return item.Verdict != domain.Hold }))
	s.SetClock(s.Now().Add(20 * time.Hour))
	s.Advance(time.Minute)
	if held == 0 {
		t.Fatal("nothing was held")
	}
	hosttest.ExpectSaid(t, hook.Messages(1)[0].Body, fmt.Sprintf(`"held":%d`, held))
}

// The alert's id lies before those of the first digest, which must not come again with it.
func TestAnAlertDecidedAfterItsDigestGoesInTheNext(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01"}})
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", wire.PushedAlert{Title: "Item 0000"})
	lost, _ := r.App.Queues.Take(queue.Classify)
	r.App.Queues.Done(lost)
	r.Push(3)
	r.App.Advance(10 * time.Minute)
	r.Outlet.ExpectOnce(r.Pushed)
	r.Until("2026-03-03T13:00:00Z")
	r.Outlet.ExpectOnce(append([]string{"Item 0000"}, r.Pushed...))
}
