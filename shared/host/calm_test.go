package host_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify"
	"feedme/shared/server/api"
	"feedme/shared/service"
)

func TestChatMessagesKeepTheServicesPace(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Slack, domain.Discord, domain.Teams, domain.GoogleChat, domain.Mattermost, domain.Ntfy} {
		t.Run(string(kind), func(t *testing.T) {
			r := newReader(t, kind)
			r.inbox.Push(api.PushedAlert{Title: "Tide tables", URL: "https://example.org/tides", Summary: "High at noon"})
			r.push(4)
			r.App.Advance(time.Minute)
			messages := r.outlet.messages(5)
			expectSaid(t, messages[0].Body, "Tide tables", "https://example.org/tides", "High at noon", "news", "unfiltered", "/up", "/down")
			for i, message := range messages[1:] {
				if gap := message.Time.Sub(messages[i].Time); gap < notify.Pace(kind) || namedIn(message.Body)[0] != r.pushed[i] {
					t.Errorf("%v came after %v", namedIn(message.Body), gap)
				}
			}
			_, page := openLink(t, http.MethodGet, r.App.URL+thumbUpLink.FindString(messages[0].Body))
			want := kind == domain.Slack || kind == domain.Discord || kind == domain.Mattermost
			if strings.Contains(page, "data-one-tap") != want || r.outlet.OneTap != want {
				t.Errorf("one tap should be %v: %s", want, page)
			}
			expectSaid(t, r.outlet.Notice, "only on this machine")
		})
	}
}

func TestABurstIsOneRollUpWithAPage(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.Rule(`title == "Item 0077"`, domain.Deliver)
	r.push(100)
	rollUp := r.outlet.messages(1)[0]
	if listed := namedIn(rollUp.Body); len(listed) != 10 || listed[0] != "Item 0077" {
		t.Errorf("listed %v", listed)
	}
	expectSaid(t, rollUp.Body, "100 new alerts", "and 90 more")
	thumbs := thumbUpLink.FindAllString(listPage(t, rollUp), -1)
	if len(thumbs) != 100 {
		t.Fatalf("the page has %d thumbs up", len(thumbs))
	}
	if openLink(t, http.MethodPost, r.App.URL+thumbs[99]); r.Latest().Rating != domain.Up {
		t.Error("the page's last thumb did not rate the last alert")
	}

	r.push(450) // a crowd that follows waits for the minute to end
	r.App.Advance(59 * time.Second)
	r.outlet.messages(1)
	r.App.Advance(10 * time.Minute)
	r.outlet.messages(2)
	r.outlet.expectOnce(r.pushed)
}

func TestASteadyStreamIsRolledUp(t *testing.T) {
	r := newReader(t, domain.Slack)
	for range 90 {
		r.push(1)
		r.App.Advance(2 * time.Second)
	}
	r.App.Advance(2 * time.Minute)
	messages := r.outlet.Accepted()
	for i, message := range messages[12:] {
		if message.Time.Sub(messages[i].Time) < time.Minute {
			t.Fatalf("13 messages in the minute before %v", message.Time)
		}
	}
	r.outlet.expectOnce(r.pushed)
}

func TestPastTheDailyCapTheRestGoToTheDigest(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.set(service.SettingsChange{TimeZone: new("Asia/Tokyo")})
	for range 62 {
		r.push(1)
		r.App.Advance(time.Minute)
	}
	r.outlet.messages(50)
	r.Rule(`has(title, "outage")`, domain.Deliver)
	r.inbox.Push(api.PushedAlert{Title: "An outage"})
	r.pushOperational("DiskFull")
	r.App.Advance(time.Minute)
	r.outlet.messages(52)

	r.until("2026-03-03T00:05:00+09:00") // a new day in Tokyo, though not in UTC
	r.push(1)
	r.until("2026-03-03T07:59:00+09:00")
	r.outlet.messages(53)
	r.App.Advance(2 * time.Minute)
	expectSaid(t, r.outlet.messages(54)[53].Body, "Your daily digest: 12 alerts", "and 2 more")
	r.outlet.expectOnce(r.pushed)
}

func TestQuietHoursAcrossClockChanges(t *testing.T) {
	for name, night := range map[string]struct{ zone, until, evening, end string }{
		"spring":               {"Europe/Berlin", "07:00", "2026-03-28T22:30:00+01:00", "2026-03-29T07:00:00+02:00"},
		"autumn":               {"Europe/Berlin", "07:00", "2026-10-24T22:30:00+02:00", "2026-10-25T07:00:00+01:00"},
		"ending in the gap":    {"America/New_York", "02:30", "2026-03-07T22:30:00-05:00", "2026-03-08T03:00:00-04:00"},
		"ending in the repeat": {"America/New_York", "01:30", "2026-10-31T22:30:00-04:00", "2026-11-01T01:30:00-04:00"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader(t, domain.Slack)
			evening, _ := time.Parse(time.RFC3339, night.evening)
			end, _ := time.Parse(time.RFC3339, night.end)
			r.App.SetClock(evening)
			r.set(service.SettingsChange{TimeZone: &night.zone, Quiet: &domain.QuietHours{From: "22:00", Until: night.until}})
			r.push(2)
			r.until(end.Add(-2 * time.Minute).Format(time.RFC3339))
			r.push(1)
			r.App.Advance(time.Hour)
			if rollUp := r.outlet.messages(1)[0]; !rollUp.Time.Equal(end) {
				t.Errorf("the roll-up came at %v, want %v", rollUp.Time, end.UTC())
			}
			r.outlet.expectOnce(r.pushed)
		})
	}
}

func TestWhatIsUrgentIgnoresQuietHoursAndDigests(t *testing.T) {
	r := newReader(t, domain.Slack)
	r.set(service.SettingsChange{Quiet: &domain.QuietHours{From: "11:00", Until: "13:00"}})
	r.Rule(`has(title, "outage")`, domain.Deliver)
	r.push(3)
	r.pushOperational("DiskFull")
	expectSaid(t, r.outlet.messages(1)[0].Body, "DiskFull")

	r.App.Advance(time.Second)
	changeFollowing(r.User, r.inbox, service.SubscriptionChange{Timing: new(domain.Weekly)})
	r.inbox.Push(api.PushedAlert{Title: "An outage"})
	expectSaid(t, r.outlet.messages(2)[1].Body, "An outage", "Matched your rule")

	r.App.Advance(time.Second)
	r.set(service.SettingsChange{Quiet: &domain.QuietHours{}}) // what waited need wait no longer
	r.App.Advance(5 * time.Second)
	r.outlet.expectOnce(r.pushed)
}

func TestMutesExpire(t *testing.T) {
	r := newReader(t, domain.Webhook)
	changeFollowing(r.User, r.inbox, service.SubscriptionChange{MutedUntil: new(hosttest.Start.Add(time.Hour))})
	r.Do(http.MethodPost, "/v1/rules", service.RuleChange{When: new(`has(title, "item")`), Action: new(domain.Hold), Expires: new(hosttest.Start.Add(2 * time.Hour))})
	var reasons []domain.Decider
	for range 3 {
		r.inbox.Push(api.PushedAlert{Title: "Other"})
		reasons = append(reasons, r.Latest().Reason.By)
		r.push(1)
		reasons = append(reasons, r.Latest().Reason.By)
		r.App.SetClock(r.App.Now().Add(time.Hour))
	}
	want := []domain.Decider{domain.ByMute, domain.ByRule, domain.ByUnfiltered, domain.ByRule, domain.ByUnfiltered, domain.ByUnfiltered}
	if !slices.Equal(reasons, want) || len(hosttest.List[service.Rule](r.Caller, "/v1/rules")) > 0 {
		t.Errorf("decided by %v, want %v", reasons, want)
	}
	r.outlet.messages(3)
}

func TestTheDesktopsMailbox(t *testing.T) {
	r := newReader(t, domain.Webhook)
	desktop := outlet{user: r.User}
	desktop.Destination = hosttest.Call[service.Destination](r.Caller, http.MethodPost, "/v1/destinations", service.NewDestination{Kind: domain.Desktop})
	waiting := func() []notify.Message { return hosttest.List[notify.Message](r.Caller, desktop.path("/messages")) }
	r.push(2)
	r.push(20)
	mail := waiting()
	if len(mail) != 3 || mail[0].Items[0].Title != "Item 0001" || mail[2].More != 10 {
		t.Fatalf("got %+v", mail)
	}
	for range 2 {
		r.Do(http.MethodDelete, desktop.path("/messages/"+mail[0].ID), nil)
	}
	r.App.Advance(time.Hour)
	if left := waiting(); len(left) != 2 || left[0].ID != mail[1].ID {
		t.Errorf("left %+v", left)
	}
	if r.App.User("bo").Try(http.MethodGet, desktop.path("/messages"), nil) == nil {
		t.Error("a teammate read the mailbox")
	}
}
