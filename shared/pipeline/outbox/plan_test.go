package outbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
)

// noon is on a Monday.
var noon = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return noon.Add(-d) }
func in(d time.Duration) time.Time  { return noon.Add(d) }

var (
	chat    = domain.Destination{ID: "chat", Kind: domain.Slack, Calm: true, DailyCap: 10}
	program = domain.Destination{ID: "program", Kind: domain.Webhook, DailyCap: 10}
	night   = domain.QuietHours{From: "11:00", Until: "13:00"}
	usedUp  = domain.Progress{Day: "2026-03-02", Today: 10}
	withBar = domain.Progress{Bar: domain.Bar{Score: 0.8, Cap: 10, Until: in(time.Hour)}}
)

// alerts returns a new instant delivery for each letter, changed by the options.
func alerts(names string, options ...func(*domain.Delivery)) (all []domain.Delivery) {
	for _, name := range names {
		d := domain.Delivery{Alert: string(name), State: domain.Pending, Timing: domain.Instant, Queued: noon}
		for _, option := range options {
			option(&d)
		}
		all = append(all, d)
	}
	return all
}

func urgent(d *domain.Delivery) { d.Timing = domain.Urgent }
func weekly(d *domain.Delivery) { d.Timing = domain.Weekly }

func critical(d *domain.Delivery) {
	d.Timing = domain.Urgent
	d.Critical = true
}

func scoring(score float32) func(*domain.Delivery) {
	return func(d *domain.Delivery) {
		d.Score = score
		d.Ranked = true
	}
}

func queued(before time.Duration) func(*domain.Delivery) {
	return func(d *domain.Delivery) { d.Queued = ago(before) }
}

// failedAgo gives a delivery a failed try so long before noon, for each duration.
func failedAgo(before ...time.Duration) func(*domain.Delivery) {
	return func(d *domain.Delivery) {
		d.Queued = ago(before[0])
		for _, b := range before {
			*d = withAttempt(*d, domain.Attempt{Time: ago(b)}, "")
		}
	}
}

func refused(d *domain.Delivery) {
	failedAgo(time.Minute / 2)(d)
	d.Attempts[0].Refused = true
}

// failing is the state after failures that began so long before noon, with the last of them 30 s before.
func failing(since time.Duration, retryAt time.Time, options ...func(*domain.Progress)) domain.Progress {
	failure := domain.Failure{Since: ago(since), Last: domain.Attempt{Time: ago(time.Minute / 2)}}
	var state domain.Progress
	state.Health = domain.Health{State: domain.Failing, Outage: domain.Outage{Failure: failure, Rounds: 3, RetryAt: retryAt}}
	for _, option := range options {
		option(&state)
	}
	return state
}

func refusing(state *domain.Progress)    { state.Health.Outage.Last.Refused = true }
func listRefused(state *domain.Progress) { state.RollUp = state.Health.Outage.Failure }
func takesUrgent(state *domain.Progress) { state.TakesUrgent = true }
func expired(state *domain.Progress)     { state.Expired = 3 }
func paused(state *domain.Progress)      { state.Health.State = domain.Paused }
func told(state *domain.Progress)        { state.Health.Told = ago(time.Minute) }

// ofAlarm makes urgent deliveries the states of one alarm.
func ofAlarm(d *domain.Delivery) {
	d.Timing = domain.Urgent
	d.Alarm = "alarm"
}

func (a action) String() string {
	names := func(deliveries []domain.Delivery) string { return strings.Join(alertsOf(deliveries), "") }
	switch {
	case len(a.supersede) > 0:
		return "supersede " + names(a.supersede)
	case len(a.toDigest) > 0:
		return fmt.Sprintf("%s to the %s digest", names(a.toDigest), a.toDigest[0].Timing)
	case a.report != "":
		return "report " + string(a.report)
	case a.digest != "":
		return fmt.Sprintf("send the %s digest", a.digest)
	case a.sequel:
		return "continue the digest"
	case len(a.singles) > 0:
		return "send " + names(a.singles)
	case len(a.rollUp) > 0:
		return "roll up " + names(a.rollUp)
	case !a.wait.IsZero():
		return "wait " + a.wait.Sub(noon).String()
	}
	return "rest"
}

func TestPlan(t *testing.T) {
	const dozen = "abcdefghijkl"
	tenJustNow := slices.Repeat([]time.Time{ago(10 * time.Second)}, 10)
	yesterday := domain.NextDigest{From: "a", Since: ago(24 * time.Hour)}
	unconfirmed := chat
	unconfirmed.Blocked = domain.Unconfirmed

	for _, c := range []struct {
		name    string
		to      domain.Destination
		quiet   domain.QuietHours
		state   domain.Progress
		pending []domain.Delivery
		unread  bool
		latest  string
		want    string
	}{
		{name: "nothing waits", to: chat, want: "rest"},
		{name: "an address that is not confirmed", to: unconfirmed, pending: alerts("a", critical), want: "rest"},
		{name: "urgent at a blocked address", to: unconfirmed, state: domain.Progress{Health: domain.Health{State: domain.Blocked}}, pending: alerts("a", urgent), want: "report blocked"},
		{name: "news at a blocked address", to: unconfirmed, state: domain.Progress{Health: domain.Health{State: domain.Blocked}}, pending: alerts("a"), want: "rest"},

		// Alarms.
		{name: "one state at a time", to: program, pending: append(alerts("ab", ofAlarm), alerts("c")...), want: "send ac"},
		{name: "states in order", to: chat, pending: alerts("ab", ofAlarm), want: "send a"},
		{name: "a failing state holds up no later one", to: program, pending: append(alerts("a", ofAlarm, failedAgo(0)), alerts("bc", ofAlarm)...), want: "supersede ab"},
		{name: "nor does a quieter one", to: chat, pending: append(alerts("a", ofAlarm), alerts("b", ofAlarm, critical)...), want: "supersede a"},
		{name: "nor one that waits out a backoff", to: chat, state: failing(time.Hour, in(time.Minute)), pending: append(alerts("a", ofAlarm, queued(time.Minute)), alerts("b", ofAlarm)...), want: "supersede a"},
		{name: "a state that comes late", to: program, latest: "b", pending: alerts("a", ofAlarm), want: "supersede a"},
		{name: "a state that is retried", to: program, latest: "a", pending: alerts("a", ofAlarm), want: "send a"},
		{name: "a roll-up has the latest state", to: chat, pending: append(alerts(dozen), alerts("xyz", ofAlarm)...), want: "supersede xy"},

		// Pace and roll-ups.
		{name: "a chat gets one at a time", to: chat, pending: alerts("abc"), want: "send a"},
		{name: "urgent goes first", to: chat, pending: append(alerts("a"), alerts("b", urgent)...), want: "send b"},
		{name: "the pace", to: chat, state: domain.Progress{NotBefore: in(time.Second)}, pending: alerts("a"), want: "wait 1s"},
		{name: "the pace with unread rows", to: chat, state: domain.Progress{NotBefore: in(time.Second)}, unread: true, want: "wait 1s"},
		{name: "the pace with nothing to send", to: chat, state: domain.Progress{NotBefore: in(time.Second)}, want: "rest"},
		{name: "a crowd", to: chat, pending: alerts(dozen), want: "roll up " + dozen},
		{name: "the eleventh of a minute", to: chat, state: domain.Progress{Recent: tenJustNow}, pending: alerts("a"), want: "roll up a"},
		{name: "one roll-up a minute", to: chat, state: domain.Progress{LastRollUp: ago(20 * time.Second)}, pending: alerts(dozen), want: "wait 40s"},
		{name: "stale alerts", to: chat, pending: alerts("ab", queued(6*time.Minute)), want: "roll up ab"},
		{name: "a lone stale alert", to: chat, pending: alerts("a", queued(time.Hour)), want: "send a"},

		// Quiet hours.
		{name: "quiet hours", to: chat, quiet: night, pending: alerts("a"), want: "wait 1h0m0s"},
		{name: "urgent in quiet hours", to: chat, quiet: night, pending: append(alerts("a"), alerts("b", urgent)...), want: "send b"},
		{name: "after quiet hours", to: chat, quiet: domain.QuietHours{From: "11:00", Until: "12:00"}, pending: alerts("ab", queued(time.Minute)), want: "roll up ab"},
		{name: "a program has no quiet hours", to: program, quiet: night, pending: alerts("ab"), want: "send ab"},

		// The daily cap.
		{name: "past the cap", to: chat, state: usedUp, pending: alerts("ab"), want: "ab to the daily digest"},
		{name: "urgent past the cap", to: chat, state: usedUp, pending: alerts("a", urgent), want: "send a"},
		{name: "yesterday's cap", to: chat, state: domain.Progress{Day: "2026-03-01", Today: 10}, pending: alerts("a"), want: "send a"},
		{name: "past the cap in quiet hours", to: chat, quiet: night, state: usedUp, pending: alerts("a"), want: "wait 1h0m0s"},
		{name: "under the bar", to: chat, state: withBar, pending: alerts("a", scoring(0.79)), want: "a to the daily digest"},
		{name: "on the bar", to: chat, state: withBar, pending: alerts("a", scoring(0.8)), want: "send a"},
		{name: "what is not ranked comes first", to: chat, state: withBar, pending: alerts("a"), want: "send a"},
		{name: "a bar for another cap", to: chat, state: domain.Progress{Bar: domain.Bar{Score: 0.8, Cap: 3, Until: in(time.Hour)}}, pending: alerts("a", scoring(0.1)), want: "send a"},
		{name: "the last message goes to the best", to: chat, state: domain.Progress{Day: "2026-03-02", Today: 9}, pending: append(alerts("a", scoring(0.2)), alerts("b", scoring(0.9))...), want: "send b"},

		// Critical alerts.
		{name: "critical in lists of ten", to: chat, pending: alerts(dozen, critical), want: "roll up abcdefghij"},
		{name: "critical apart from a crowd", to: chat, pending: append(alerts(dozen, urgent), alerts("z", critical)...), want: "send z"},
		{name: "critical waits for no roll-up", to: chat, state: domain.Progress{LastRollUp: noon, Recent: tenJustNow}, pending: alerts("ab", critical), want: "roll up ab"},
		{name: "critical past the cap in quiet hours", to: chat, quiet: night, state: usedUp, pending: alerts("a", critical), want: "send a"},
		{name: "critical before a digest", to: chat, state: domain.Progress{Daily: yesterday}, pending: alerts("a", critical), want: "send a"},
		{name: "a refused critical list", to: chat, state: failing(time.Minute, noon, refusing, listRefused), pending: alerts(dozen, critical), want: "send a"},

		// Digests.
		{name: "a weekly alert", to: program, pending: alerts("a", weekly), want: "a to the weekly digest"},
		{name: "a digest that is not due", to: chat, state: domain.Progress{Daily: domain.NextDigest{From: "a", Since: noon}}, want: "wait 20h0m0s"},
		{name: "a digest before alerts", to: chat, state: domain.Progress{Daily: yesterday}, pending: alerts("b"), want: "send the daily digest"},
		{name: "a digest in quiet hours", to: chat, quiet: night, state: domain.Progress{Weekly: yesterday}, want: "wait 1h0m0s"},
		{name: "alerts before a check-in", to: chat, state: domain.Progress{CheckIn: domain.NextCheckIn{Since: ago(24 * time.Hour)}}, pending: alerts("b"), want: "send b"},
		{name: "a check-in that is not due", to: chat, state: domain.Progress{CheckIn: domain.NextCheckIn{Since: noon}}, want: "wait 20h0m0s"},
		{name: "the rest of a digest first", to: chat, state: domain.Progress{Weekly: yesterday, Sequel: domain.Sequel{Bundle: "b"}}, want: "continue the digest"},

		// A chat in trouble.
		{name: "a backoff", to: chat, state: failing(time.Hour, in(time.Minute)), pending: alerts("a"), want: "wait 1m0s"},
		{name: "new and urgent in a backoff", to: chat, state: failing(time.Hour, in(time.Minute)), pending: alerts("a", urgent), want: "send a"},
		{name: "new behind a refused one", to: chat, state: failing(time.Hour, in(time.Minute), refusing), pending: append(alerts("a", refused), alerts("b")...), want: "send b"},
		{name: "refused and alone", to: chat, state: failing(time.Minute, noon, refusing), pending: alerts("a", refused), want: "send a"},
		{name: "nearly 15 minutes", to: chat, state: failing(14*time.Minute, in(3*time.Minute), takesUrgent), pending: alerts("a"), want: "wait 1m0s"},
		{name: "15 minutes", to: chat, state: failing(15*time.Minute, in(time.Minute), takesUrgent), want: "report failing"},
		{name: "15 minutes, reported", to: chat, state: failing(time.Hour, in(time.Minute), takesUrgent, told), want: "rest"},
		{name: "just paused", to: chat, state: failing(time.Hour, in(time.Hour), paused), want: "report pause"},
		{name: "paused", to: chat, state: failing(time.Hour, in(time.Hour), paused, told), pending: alerts("a", urgent), want: "wait 1h0m0s"},
		{name: "alerts expired", to: chat, state: domain.Progress{Expired: 3}, want: "report expired"},
		{name: "alerts expired in a pause", to: chat, state: failing(time.Hour, in(time.Hour), paused, told, expired), want: "rest"},
		{name: "a probe", to: chat, state: failing(time.Hour, noon, paused, told), pending: alerts("a"), want: "send a"},

		// A program in trouble.
		{name: "a program has no cap", to: program, state: usedUp, pending: alerts(dozen), want: "send " + dozen},
		{name: "Retry-After", to: program, state: domain.Progress{NotBefore: in(time.Hour)}, pending: alerts("a"), want: "wait 1h0m0s"},
		{name: "the next beat", to: program, state: failing(0, in(5*time.Second)), pending: alerts("a", failedAgo(0)), want: "wait 5s"},
		{name: "a first minute in a long outage", to: program, state: failing(time.Hour, in(time.Minute)), pending: append(alerts("a", failedAgo(5*time.Second)), alerts("b", failedAgo(time.Hour, 20*time.Minute))...), want: "send a"},
		{name: "stalled rows that were not read", to: program, state: failing(time.Hour, in(time.Minute)), unread: true, want: "wait 1m0s"},
		{name: "a few probe, in turns", to: program, state: failing(time.Hour, noon), pending: append(alerts(dozen, failedAgo(time.Hour, 20*time.Minute)), alerts("z", failedAgo(time.Hour, 30*time.Minute))...), want: "send zabcdefg"},
		{name: "all go on recovery", to: program, state: domain.Progress{Health: domain.Health{Recovered: noon}}, pending: alerts(dozen, failedAgo(time.Hour, time.Second)), want: "send " + dozen},
	} {
		settings := domain.DefaultSettings()
		settings.Quiet = c.quiet
		s := &situation{now: noon, settings: settings, to: c.to, state: c.state, pending: c.pending, unread: c.unread}
		s.latest = map[string]string{"alarm": c.latest}
		if got := plan(s).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// stream returns ranked decisions, newest first: perDay on each of some days that end at noon. Each day's
// scores are spread evenly over 0 to 1. A burst has them arrive all at 06:00.
func stream(days, perDay int, burst bool) traffic {
	var latest []domain.Decision
	for i := range days * perDay {
		arrived := ago(time.Duration(i) * 24 * time.Hour / time.Duration(perDay))
		if burst {
			arrived = ago(6*time.Hour).AddDate(0, 0, -i/perDay)
		}
		latest = append(latest, domain.Decision{
			Alert: domain.AlertID(arrived, 0, ""), Timing: domain.Instant, Destinations: []string{chat.ID},
			Assessment: &domain.Assessment{Ranked: true, Score: float32(i*7%perDay) / float32(perDay)},
		})
	}
	read := max(barHistory, perDay)
	if len(latest) <= read {
		return traffic{competing: latest}
	}
	return traffic{competing: latest[:read], cutAt: domain.Arrival(latest[read-1].Alert)}
}

func TestTheBarLetsThroughAboutTheCap(t *testing.T) {
	for name, c := range map[string]struct {
		recent    traffic
		low, high float32
	}{
		"under the cap":               {stream(7, 9, false), 0, 0},
		"100 a day":                   {stream(14, 100, false), 0.86, 0.89},
		"300 in a burst":              {stream(7, 300, true), 0.95, 0.97},
		"the first burst":             {stream(1, 100, true), 0.87, 0.89},
		"more than a page in one day": {stream(2, 4000, false), 0.99, 1},
		"a few among an import":       {traffic{competing: stream(1, 8, true).competing, cutAt: ago(time.Minute)}, 0, 0},
	} {
		s := &situation{now: noon, settings: domain.DefaultSettings(), to: chat}
		if bar := s.barFrom(c.recent).Score; bar < c.low || bar > c.high {
			t.Errorf("%s: the bar is %v, want %v to %v", name, bar, c.low, c.high)
		}
	}
}

func TestASpotCheckIsShownAtAPlaceThatVaries(t *testing.T) {
	places := map[int]bool{}
	for seed := range 100 {
		all := alerts("abcdefghijklmnopqrst", scoring(0.9))
		for i := range 3 {
			all = append(all, domain.Delivery{Alert: fmt.Sprint(seed, "-", i), SpotCheck: true})
		}
		list := ranked(all, 10)
		isCheck := func(d domain.Delivery) bool { return d.SpotCheck }
		if len(list) != len(all) || len(those(list[:10], isCheck)) != 1 || list[0].SpotCheck {
			t.Fatalf("got %v", alertsOf(list))
		}
		places[slices.IndexFunc(list, isCheck)] = true
	}
	if len(places) != 9 {
		t.Errorf("spot checks were at %v", places)
	}
}

func TestSchedule(t *testing.T) {
	settings := domain.DefaultSettings()
	settings.Quiet = night
	feed := domain.Destination{Kind: domain.AtomFeed}
	for _, c := range []struct {
		to       domain.Destination
		state    domain.Progress
		timing   domain.Timing
		due, at  time.Duration
		waitsFor domain.Obstacle
	}{
		{to: chat, timing: domain.Urgent, waitsFor: domain.ForTurn},
		{to: chat, timing: domain.Instant, due: time.Hour, at: time.Hour, waitsFor: domain.ForQuietHours},
		{to: chat, state: withBar, timing: domain.Instant, due: 20 * time.Hour, at: 20 * time.Hour, waitsFor: domain.ForDigest},
		{to: chat, state: failing(time.Hour, in(time.Hour), paused), timing: domain.Urgent, at: time.Hour, waitsFor: domain.ForTurn},
		{to: program, timing: domain.Instant, waitsFor: domain.ForTurn},
		{to: program, timing: domain.Weekly, due: 164 * time.Hour, at: 164 * time.Hour, waitsFor: domain.ForDigest},
		{to: feed, timing: domain.Daily, waitsFor: domain.ForTurn},
	} {
		s := &situation{now: noon, settings: settings, to: c.to, state: c.state}
		decision := domain.Decision{Timing: c.timing, Assessment: &domain.Assessment{Ranked: c.state.Bar.Cap > 0}}
		got := s.schedule(newDelivery(decision, c.to, noon))
		if !got.due.Equal(in(c.due)) || !got.at.Equal(in(c.at)) || got.waitsFor != c.waitsFor {
			t.Errorf("%s to %s: got %+v", c.timing, c.to.Kind, got)
		}
	}
}

func TestEveryStateOfHealthLeadsBackToWorking(t *testing.T) {
	for state, next := range transitions {
		if state != domain.Working && !slices.Contains(slices.Collect(maps.Values(next)), domain.Working) {
			t.Errorf("nothing ends the state %q", state)
		}
		if state != domain.Blocked && next[blocked] != domain.Blocked {
			t.Errorf("an address that is %q cannot be blocked", state)
		}
	}
}
