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

func TestADigestIsRankedAndAddsTheBestOfWhatWasHeld(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	r := &hosttest.Reader{User: ada, News: s.Inbox, Outlet: hosttest.AddOutlet(ada, domain.Slack)}
	elsewhere := hosttest.AddOutlet(ada, domain.Mattermost)
	hosttest.ChangeFollowing(ada, s.Inbox, wire.SubscriptionChange{Timing: new(domain.Daily), Destinations: &[]string{"slack"}})
	s.SetClock(s.Now().Add(time.Second))
	r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "13:00", Held: true}})

	alerts := make([]wire.PushedAlert, 40)
	for i := range alerts {
		author := []string{"Marketing", "Marketing", "Security"}[i%3]
		alerts[i] = wire.PushedAlert{Title: fmt.Sprintf("Item %04d from %s", i, author), Author: author}
	}
	s.Inbox.Push(alerts...)
	items := ada.History()[:len(alerts)]
	slices.Reverse(items)
	slices.SortStableFunc(items, func(a, b domain.Item) int { return int(1e9 * float64(*b.Score-*a.Score)) })
	var kept, held []domain.Item
	for _, item := range items {
		if item.Verdict == domain.Hold {
			held = append(held, item)
		} else {
			kept = append(kept, item)
		}
	}
	ada.Rate(held[0].ID, domain.Down) // she has found this one herself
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
	top, rest, _ := strings.Cut(digest.Body, "The best of what was held")
	best := scoresOf(kept[:10])
	if slices.ContainsFunc(kept, isSpotCheck) { // it takes one of the ten places
		best = best[:1]
	}
	if !slices.Equal(scoresIn(top)[:len(best)], best) || !slices.Equal(scoresIn(rest), scoresOf(held[1:6])) || strings.Contains(rest, held[0].Title) {
		t.Errorf("the digest lists %v, then %v", hosttest.NamedIn(top), hosttest.NamedIn(rest))
	}
	if page := hosttest.ListPage(t, digest); len(hosttest.ThumbUpLink.FindAllString(digest.Body, -1)) != 15 || len(hosttest.ThumbUpLink.FindAllString(page, -1)) != len(kept)+5 {
		t.Errorf("thumbs are missing from the digest or its page: %s", digest.Body)
	}

	// A day with nothing new has no digest, and one with only held alerts has those.
	r.Until("2026-03-03T14:00:00Z")
	r.Outlet.Messages(len(parts))
	hosttest.ChangeFollowing(ada, s.Inbox, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	s.Push("Marketing", 20)
	r.Until("2026-03-04T14:00:00Z")
	hosttest.ExpectSaid(t, r.Outlet.Messages(len(parts) + 1)[len(parts)].Body, "Your daily digest: the best of what was held", "Marketing writes")
	elsewhere.Messages(0)
}
