package outbox

import (
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// event is something that may change a destination's health.
type event int

const (
	// worked: it took a message that showed an alert, or it took any message while no alert is failing.
	worked event = iota
	// reached: it took a notice or a bare link, while alerts are failing. That says nothing of those alerts.
	reached
	// singledOut: it failed some alerts again, although other alerts have got through since their last try.
	singledOut
	// failed: it failed any other message.
	failed
	// gone: the service said that it no longer exists, or it has failed for pauseAfter.
	gone
	// gaveUp: an alert that it singled out was given up.
	gaveUp
	// resumed: the user asked for a new try, changed the address or the body, or sent a test that passed.
	resumed
	// blocked and unblocked follow the consent of an e-mail address's owner.
	blocked
	unblocked
)

// transitions gives the state that follows an event. An event that a state does not list leaves it as it is.
var transitions = map[domain.HealthState]map[event]domain.HealthState{
	domain.Working: {
		singledOut: domain.Selective,
		failed:     domain.Failing,
		gone:       domain.Paused,
		blocked:    domain.Blocked,
	},
	domain.Selective: {
		worked:  domain.Working,
		gaveUp:  domain.Working,
		resumed: domain.Working,
		failed:  domain.Failing,
		gone:    domain.Paused,
		blocked: domain.Blocked,
	},
	domain.Failing: {
		worked:  domain.Working,
		resumed: domain.Working,
		gone:    domain.Paused,
		blocked: domain.Blocked,
	},
	domain.Paused: {
		worked:  domain.Working,
		reached: domain.Working,
		resumed: domain.Working,
		blocked: domain.Blocked,
	},
	domain.Blocked: {
		unblocked: domain.Working,
	},
}

// afterEvent returns a destination's health after an event. Nothing else changes its state.
func afterEvent(health domain.Health, what event, now time.Time) domain.Health {
	next, changes := transitions[health.State][what]
	if !changes {
		return health
	}
	health.State = next
	health.Told = time.Time{}
	if next == domain.Working || next == domain.Blocked {
		health.Outage = domain.Outage{}
	}
	if what == resumed || what == unblocked {
		health.Recovered = now
	}
	return health
}

// inOutage reports whether the destination has failed since it last worked.
func inOutage(health domain.Health) bool { return health.Outage.Rounds > 0 }

// afterSuccess returns a destination's health after it took a message. The event is worked or reached.
func afterSuccess(health domain.Health, what event, now time.Time) domain.Health {
	// After a short outage everything is retried within seconds anyway.
	if health.State == domain.Paused || inOutage(health) && now.Sub(health.Outage.Since) >= domain.StalledAfter {
		health.Recovered = now
	}
	health.Reached = now
	health = afterEvent(health, what, now)
	if inOutage(health) { // the alerts that are failing deserve a prompt try
		health.Outage.RetryAt = now
	}
	return health
}

const (
	// A destination pauses once it has failed for pauseAfter, and at least pauseRounds times: a laptop
	// that slept through those days has not tried.
	pauseAfter  = 72 * time.Hour
	pauseRounds = 50
	// maxProbeGap is the longest that a paused destination goes untried.
	maxProbeGap = 6 * time.Hour
)

// afterFailure returns a destination's health after a round of failures, of which result is the worst.
// The event is failed or singledOut.
func afterFailure(health domain.Health, what event, result notify.Result, now time.Time) domain.Health {
	outage := &health.Outage
	outage.Failure = outage.With(domain.Attempt{Time: now, Status: result.Status, Refused: result.Refused})
	outage.Rounds++
	outage.Problem = result.Problem
	if result.Dead || outage.Lasted() >= pauseAfter && outage.Rounds >= pauseRounds {
		what = gone
	}
	health = afterEvent(health, what, now)

	health.Outage.RetryAt = backOff(now, health.Outage.Lasted())
	if health.State == domain.Paused {
		health.Outage.RetryAt = now.Add(min(max(health.Outage.Lasted()/4, maxBackoff), maxProbeGap))
	}
	return health
}

// resume ends a pause or a backoff. The service's pace is kept where nothing was wrong.
func resume(state *domain.Progress, now time.Time) {
	if inOutage(state.Health) {
		state.NotBefore = time.Time{}
	}
	state.Health = afterEvent(state.Health, resumed, now)
}

// noteSuccess notes that the destination took the messages of some deliveries. ShowedAlert says that they were
// more than notices or a bare link.
func (w *worker) noteSuccess(carried []string, showedAlert bool) {
	w.step.Count("deliveries", "sent", len(carried))
	now := w.step.Now()
	what := worked
	if showedAlert {
		w.state.Health.Worked = now
	} else if w.hasFailingAlerts(carried) {
		what = reached
	}
	w.state.Health = afterSuccess(w.state.Health, what, now)
	w.state.RollUp = domain.Failure{}
}

// hasFailingAlerts reports whether any alert may be failing, besides some that have just gone.
func (w *worker) hasFailingAlerts(sent []string) bool {
	sent = slices.Sorted(slices.Values(sent))
	return w.worklist.unread || slices.ContainsFunc(w.worklist.pending, func(d domain.Delivery) bool {
		_, hasGone := slices.BinarySearch(sent, d.Alert)
		return d.Tries > 0 && !hasGone
	})
}

// noteFailure notes tries that failed together. It backs off, and pauses a destination that is gone.
func (w *worker) noteFailure(what event, results ...notify.Result) {
	w.step.Count("deliveries", "failed", len(results))
	now := w.step.Now()
	worst := results[0]
	for _, result := range results {
		if result.RetryAfter > 0 {
			w.state.NotBefore = later(w.state.NotBefore, now.Add(result.RetryAfter))
		}
		if result.Dead {
			worst = result
		}
	}
	before := w.state.Health.State
	w.state.Health = afterFailure(w.state.Health, what, worst, now)

	log := w.step.Log.With("team", w.user.Team, "user", w.user.ID, "destination", w.to.ID, "status", worst.Status)
	switch health := w.state.Health; {
	case before == domain.Paused: // a probe is no news
	case health.State == domain.Paused:
		log.Error("a destination is paused")
	case health.Outage.Lasted() >= time.Hour:
		log.Error("a destination has failed for an hour")
	case before == domain.Working:
		log.Warn("a delivery failed")
	}
}

// Condition is a destination's health as its user is shown it.
type Condition struct {
	State domain.HealthState
	// Proven is set once a message has got through to the present address.
	Proven bool
	// Since, Status and Problem describe what is wrong. For a Blocked address, Since is set once urgent alerts wait.
	Since   time.Time
	Status  int
	Problem string
	// FailedTest is set if it is a test that failed, and no alert.
	FailedTest bool
}

// ConditionOf returns how a destination is doing, with the requests that no worker has yet seen to.
func ConditionOf(to domain.Destination, box domain.Outbox) Condition {
	health := box.Progress.Health
	if box.Request.Resume {
		health = afterEvent(health, resumed, time.Time{})
	}
	// Whatever happened before a change of address says nothing about the new one.
	current := func(t time.Time) bool { return !t.IsZero() && !t.Before(to.Moved) }
	outage, test := health.Outage, box.LastTest
	switch {
	case to.Blocked != "" && health.State == domain.Blocked:
		return Condition{State: domain.Blocked, Since: health.Told}
	case to.Blocked != "":
		return Condition{State: domain.Blocked}
	case current(outage.Since):
		return Condition{State: health.State, Since: outage.Since, Status: outage.Last.Status, Problem: outage.Problem}
	case test.Problem != "" && current(test.Time) && !health.Reached.After(test.Time):
		return Condition{State: domain.Failing, FailedTest: true, Since: test.Time, Status: test.Status, Problem: test.Problem}
	}
	return Condition{State: domain.Working, Proven: current(health.Reached) || current(test.Time)}
}
