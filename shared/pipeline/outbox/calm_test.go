package outbox_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

func TestChatMessagesKeepTheServicesPace(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Slack, domain.Discord, domain.Teams, domain.GoogleChat, domain.Mattermost, domain.Ntfy} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			r.News.Push(wire.PushedAlert{Title: "Tide tables", URL: "https://example.org/tides", Summary: "High at noon"})
			r.Push(4)
			r.App.Advance(time.Minute)
			messages := r.Outlet.Messages(5)
			hosttest.ExpectSaid(t, messages[0].Body, "Tide tables", "https://example.org/tides", "High at noon", "news", "unfiltered", "/up", "/down")
			for i, message := range messages[1:] {
				if gap := message.Time.Sub(messages[i].Time); gap < notify.Pace(kind) || hosttest.NamedIn(message.Body)[0] != r.Pushed[i] {
					t.Errorf("%v came after %v", hosttest.NamedIn(message.Body), gap)
				}
			}
			_, page := hosttest.OpenLink(t, http.MethodGet, r.App.URL+hosttest.ThumbUpLink.FindString(messages[0].Body))
			want := kind == domain.Slack || kind == domain.Discord || kind == domain.Mattermost
			if strings.Contains(page, "data-one-tap") != want || r.Outlet.OneTap != want {
				t.Errorf("one tap should be %v: %s", want, page)
			}
			hosttest.ExpectSaid(t, r.Outlet.Notice, "only on this machine")
		})
	}
}

func TestABurstIsOneRollUpWithAPage(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Rule(`title == "Item 0077"`, domain.Deliver)
	r.Push(90)
	rollUp := r.Outlet.Messages(1)[0]
	if listed := hosttest.NamedIn(rollUp.Body); len(listed) != 10 || listed[0] != "Item 0077" {
		t.Errorf("listed %v", listed)
	}
	hosttest.ExpectSaid(t, rollUp.Body, "90 new alerts", "and 80 more")
	thumbs := hosttest.ThumbUpLink.FindAllString(hosttest.ListPage(t, rollUp), -1)
	if len(thumbs) != 90 {
		t.Fatalf("the page has %d thumbs up", len(thumbs))
	}
	if hosttest.OpenLink(t, http.MethodPost, r.App.URL+thumbs[89]); r.Latest().Rating != domain.Up {
		t.Error("the page's last thumb did not rate the last alert")
	}

	r.Push(450) // a crowd that follows waits for the minute to end
	r.App.Advance(59 * time.Second)
	r.Outlet.Messages(1)
	r.App.Advance(10 * time.Minute)
	r.Outlet.Messages(2)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestASteadyStreamIsRolledUp(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	for range 90 {
		r.Push(1)
		r.App.Advance(2 * time.Second)
	}
	r.App.Advance(2 * time.Minute)
	messages := r.Outlet.Accepted()
	for i, message := range messages[12:] {
		if message.Time.Sub(messages[i].Time) < time.Minute {
			t.Fatalf("13 messages in the minute before %v", message.Time)
		}
	}
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestPastTheDailyCapTheRestGoToTheDigest(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Set(wire.SettingsChange{TimeZone: new("Asia/Tokyo")})
	for range 62 {
		r.Push(1)
		r.App.Advance(time.Minute)
	}
	r.Outlet.Messages(50)
	r.Rule(`has(title, "outage")`, domain.Deliver)
	r.News.Push(wire.PushedAlert{Title: "An outage"})
	r.PushOperational("DiskFull")
	r.App.Advance(time.Minute)
	r.Outlet.Messages(52)

	r.Until("2026-03-03T00:05:00+09:00") // a new day in Tokyo, though not in UTC
	r.Push(1)
	r.Until("2026-03-03T07:59:00+09:00")
	r.Outlet.Messages(53)
	r.App.Advance(2 * time.Minute)
	hosttest.ExpectSaid(t, r.Outlet.Messages(54)[53].Body, "Your daily digest: 12 alerts", "and 2 more")
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestQuietHoursAcrossClockChanges(t *testing.T) {
	for name, night := range map[string]struct{ zone, until, evening, end string }{
		"spring":               {"Europe/Berlin", "07:00", "2026-03-28T22:30:00+01:00", "2026-03-29T07:00:00+02:00"},
		"autumn":               {"Europe/Berlin", "07:00", "2026-10-24T22:30:00+02:00", "2026-10-25T07:00:00+01:00"},
		"ending in the gap":    {"America/New_York", "02:30", "2026-03-07T22:30:00-05:00", "2026-03-08T03:00:00-04:00"},
		"ending in the repeat": {"America/New_York", "01:30", "2026-10-31T22:30:00-04:00", "2026-11-01T01:30:00-04:00"},
	} {
		t.Run(name, func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			evening, _ := time.Parse(time.RFC3339, night.evening)
			end, _ := time.Parse(time.RFC3339, night.end)
			r.App.SetClock(evening)
			r.Set(wire.SettingsChange{TimeZone: &night.zone, Quiet: &domain.QuietHours{From: "22:00", Until: night.until}})
			r.Push(2)
			r.Until(end.Add(-2 * time.Minute).Format(time.RFC3339))
			r.Push(1)
			r.App.Advance(time.Hour)
			if rollUp := r.Outlet.Messages(1)[0]; !rollUp.Time.Equal(end) {
				t.Errorf("the roll-up came at %v, want %v", rollUp.Time, end.UTC())
			}
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}

func TestWhatIsUrgentIgnoresQuietHoursAndDigests(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.Rule(`has(title, "outage")`, domain.Deliver)
	r.Push(3)
	r.PushOperational("DiskFull")
	hosttest.ExpectSaid(t, r.Outlet.Messages(1)[0].Body, "DiskFull")

	r.App.Advance(time.Second)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	r.News.Push(wire.PushedAlert{Title: "An outage"})
	hosttest.ExpectSaid(t, r.Outlet.Messages(2)[1].Body, "An outage", "Matched your rule")

	r.App.Advance(time.Second)
	r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{}}) // what waited need wait no longer
	r.App.Advance(5 * time.Second)
	r.Outlet.ExpectOnce(r.Pushed)
}

func TestMutesExpire(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{MutedUntil: new(hosttest.Start.Add(time.Hour))})
	r.Do(http.MethodPost, "/v1/rules", wire.RuleChange{When: new(`has(title, "item")`), Action: new(domain.Hold), Expires: new(hosttest.Start.Add(2 * time.Hour))})
	var reasons []domain.Decider
	for range 3 {
		r.News.Push(wire.PushedAlert{Title: "Other"})
		reasons = append(reasons, r.Latest().Reason.By)
		r.Push(1)
		reasons = append(reasons, r.Latest().Reason.By)
		r.App.SetClock(r.App.Now().Add(time.Hour))
	}
	want := []domain.Decider{domain.ByMute, domain.ByRule, domain.ByUnfiltered, domain.ByRule, domain.ByUnfiltered, domain.ByUnfiltered}
	if !slices.Equal(reasons, want) || len(hosttest.List[wire.Rule](r.Caller, "/v1/rules")) > 0 {
		t.Errorf("decided by %v, want %v", reasons, want)
	}
	r.Outlet.Messages(3)
}

func TestTheDesktopsMailbox(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	desktop := hosttest.Outlet{Owner: r.User}
	desktop.Destination = hosttest.Call[wire.Destination](r.Caller, http.MethodPost, "/v1/destinations", wire.NewDestination{Kind: domain.Desktop})
	waiting := func() []notify.Message { return hosttest.List[notify.Message](r.Caller, desktop.Path("/messages")) }
	r.Push(2)
	r.Push(20)
	mail := waiting()
	if len(mail) != 3 || mail[0].Items[0].Title != "Item 0001" || mail[2].More != 10 {
		t.Fatalf("got %+v", mail)
	}
	for range 2 {
		r.Do(http.MethodDelete, desktop.Path("/messages/"+mail[0].ID), nil)
	}
	r.App.Advance(time.Hour)
	if left := waiting(); len(left) != 2 || left[0].ID != mail[1].ID {
		t.Errorf("left %+v", left)
	}
	if r.App.User("bo").Try(http.MethodGet, desktop.Path("/messages"), nil) == nil {
		t.Error("a teammate read the mailbox")
	}
}

func TestEveryCriticalAlertIsNamed(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Ntfy, domain.Discord} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
			r.Outlet.Change(wire.DestinationChange{DailyCap: new(1)})
			rule := wire.RuleChange{When: new(`has(title, "item")`), Action: new(domain.Deliver), Priority: new(domain.Critical)}
			r.Do(http.MethodPost, "/v1/rules", rule)
			r.Push(45)
			r.App.Advance(30 * time.Second)
			var named []string
			for _, message := range r.Outlet.Accepted() {
				named = append(named, hosttest.NamedIn(message.Body)...)
			}
			if !slices.Equal(named, r.Pushed) || len(r.Outlet.Accepted()) > 15 {
				t.Errorf("%d messages name %v", len(r.Outlet.Accepted()), named)
			}
		})
	}
}

func TestTheDailyCapGoesToTheBest(t *testing.T) {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	ada := s.Users[0]
	ada.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.0)})
	chat := hosttest.AddOutlet(ada, domain.Slack)
	chat.Change(wire.DestinationChange{DailyCap: new(3)})
	// Each day has 21 dull alerts and 3 good ones, the last of them late in the evening.
	for day := 3; day <= 4; day++ {
		for hour := range 24 {
			s.SetClock(time.Date(2026, time.March, day, hour, 10, 0, 0, time.UTC))
			author := "Marketing"
			if hour%8 == 7 {
				author = "Security"
			}
			s.Push(author, 1)
		}
	}
	var second []string
	for _, message := range chat.Accepted() {
		if message.Time.Day() == 4 && !strings.Contains(message.Body, "digest") {
			second = append(second, fmt.Sprint(message.Time.Hour(), strings.Contains(message.Body, "Security")))
		}
	}
	if want := []string{"7 true", "15 true", "23 true"}; !slices.Equal(second, want) {
		t.Errorf("on the second day the chat got %v, want %v", second, want)
	}
}
