package ingest

import (
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/inbound"
)

// Outboxes order an alarm's states by the ids of their alerts. So an inbox gives each state a later id than the one
// before, even if both came in one millisecond, or through two servers whose clocks differ.

const (
	// maxUnresolved bounds the states that one resolution names.
	maxUnresolved = 8
	// maxRetryDelay is how late a sender may retry a message. It is the limit of SNS. A state that is dated earlier
	// still is put down to a wrong clock, and counts as the latest.
	maxRetryDelay = time.Hour
)

// alarmsOf lists the alarms that some pushed alerts are states of.
func alarmsOf(pushed []inbound.Pushed) []string {
	var alarms []string
	for _, p := range pushed {
		if alarm := p.Alert.Alarm(); alarm != "" && !slices.Contains(alarms, alarm) {
			alarms = append(alarms, alarm)
		}
	}
	return alarms
}

// putInOrder adds the states among some pushed alerts to the histories of their alarms. It returns the alerts that
// are to be decided, and apart from them the states that came after a later one.
func putInOrder(pushed []inbound.Pushed, histories map[string]domain.AlarmHistory) (news, overtaken []domain.Alert) {
	for _, p := range pushed {
		alert := p.Alert
		alarm := alert.Alarm()
		if alarm == "" {
			news = append(news, alert)
			continue
		}
		history := histories[alarm]
		began := stateBegan(p)
		if !began.IsZero() && began.Before(history.Began) && history.Began.Sub(began) <= maxRetryDelay {
			overtaken = append(overtaken, alert)
			continue
		}

		if alert.ID <= history.Latest {
			alert.ID = domain.AlertID(domain.Arrival(history.Latest).Add(time.Millisecond), 0, alert.ID)
		}
		next := domain.AlarmHistory{Latest: alert.ID, Began: began}
		if alert.Resolved {
			alert.Resolves = history.Unresolved
		} else {
			next.Unresolved = withState(history.Unresolved, alert.ID)
		}
		histories[alarm] = next
		news = append(news, alert)
	}
	return news, overtaken
}

// stateBegan returns when the state in a pushed alert began, or zero if its date does not show that.
//
// CloudWatch, Uptime Kuma and Statuspage date each change. Alertmanager and Grafana, whose pushes have a State, give an
// alarm that fires again the date of its first firing. A script may mean anything by its date.
func stateBegan(p inbound.Pushed) time.Time {
	arrived := domain.Arrival(p.Alert.ID)
	switch {
	case !p.Alert.Operational || p.State != "":
		return time.Time{}
	case p.Alert.Published.After(arrived): // the monitor's clock is fast
		return arrived
	}
	return p.Alert.Published
}

// withState adds a state to a list. A full list keeps its first state, which opened the incident, and the latest ones.
func withState(states []string, id string) []string {
	if len(states) < maxUnresolved {
		return slices.Concat(states, []string{id})
	}
	return slices.Concat(states[:1], states[2:], []string{id})
}
