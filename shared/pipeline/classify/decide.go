package classify

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/store"
)

// RuleInput is an alert as a subscriber's rules see it at some time.
func RuleInput(alert domain.Alert, user domain.User, sub domain.Subscription, at time.Time) rule.Input {
	alert.SourceTitle = cmp.Or(sub.Title, alert.SourceTitle)
	return rule.Input{Alert: alert, Topics: sub.Topics, Local: user.Settings.Local(at)}
}

// decide settles one alert for one subscriber. Backlog comes first, then the user's rules and mute, then
// duplicates, then the model. Whatever fails delivers.
func (r *round) decide(m *model, alert domain.Alert, s subscriber) domain.Decision {
	d := domain.Decision{User: s.ID, Alert: alert.ID, Source: alert.Source, Trace: m.item.Trace()}
	if s.sub.Title != alert.SourceTitle {
		d.SourceTitle = text.Shorten(s.sub.Title, 60)
	}
	settle := func(verdict domain.Verdict, by domain.Decider, format string, args ...any) domain.Decision {
		d.Verdict, d.Reason = verdict, domain.Reason{By: by, Text: fmt.Sprintf(format, args...)}
		return r.routed(d, alert, s, nil)
	}
	switch {
	case alert.Source == domain.NoticeSource:
		return settle(domain.Deliver, domain.ByNotice, "A notice from FeedMe.")
	case r.batch.Backlog:
		if outcome, err := m.ask(s); err == nil {
			d.Assessment = &outcome.Assessment
		}
		return settle(domain.Backlog, domain.ByBacklog, "Not new: it was in the feed when you subscribed, or came from the feed's archive.")
	}

	matching, matched, err := s.rules.Match(RuleInput(alert, s.User, s.sub, r.Now()))
	first, duplicate := r.firsts[store.DecisionRef{User: s.ID, Alert: alert.ID}]
	switch {
	case err != nil:
		return settle(domain.Deliver, domain.ByFailure, "Delivered because your rule failed: %s (%s)", text.Shorten(err.Error(), 150), quoteRule(matching))
	case matched:
		d.Verdict, d.Reason = matching.Action, domain.Reason{By: domain.ByRule, Text: "Matched your rule: " + quoteRule(matching)}
		return r.routed(d, alert, s, matching.Destinations)
	case r.Now().Before(s.sub.MutedUntil):
		return settle(domain.Hold, domain.ByMute, "You muted this source until %s.", s.Settings.Local(s.sub.MutedUntil).Format("2 Jan 15:04"))
	case duplicate:
		d.First = first.ID
		return settle(domain.Duplicate, domain.ByDuplicate, "You were sent this story from %s: “%s”", text.Shorten(first.SourceTitle, 60), text.Shorten(first.Title, 100))
	case s.sub.Mode == domain.Unfiltered:
		return settle(domain.Deliver, domain.ByUnfiltered, "This subscription is unfiltered.")
	case alert.Operational && s.sub.Mode != domain.Filtered:
		return settle(domain.Deliver, domain.ByOperational, "Operational alerts are always delivered.")
	}

	outcome, err := m.ask(s)
	if err != nil {
		r.Log.Error("the model could not score an alert", "team", r.team.ID, "user", s.ID, "alert", alert.ID, "error", err)
		return settle(domain.Deliver, domain.ByFailure, "Delivered because the model could not score it: %s.", text.Shorten(err.Error(), 150))
	}
	d.Verdict, d.Reason, d.Assessment = outcome.Verdict, outcome.Reason, &outcome.Assessment
	return r.routed(d, alert, s, nil)
}

func quoteRule(r domain.Rule) string { return text.Shorten(text.Line(r.When), 150) }

// routed gives a decision to deliver its timing and its destinations: the rule's, else the
// subscription's, else all of the user's.
func (r *round) routed(d domain.Decision, alert domain.Alert, s subscriber, byRule []string) domain.Decision {
	if d.Verdict != domain.Deliver {
		return d
	}
	if d.Timing = s.sub.Timing; alert.Operational || d.Reason.By == domain.ByRule {
		d.Timing = domain.Urgent
	}
	if d.Destinations = s.Existing(byRule); len(d.Destinations) == 0 {
		d.Destinations = s.Existing(s.sub.Destinations)
	}
	if len(d.Destinations) == 0 {
		for _, destination := range s.Destinations {
			d.Destinations = append(d.Destinations, destination.ID)
		}
	}
	d.Destinations = slices.DeleteFunc(d.Destinations, func(id string) bool { return id == r.batch.Except })
	return d
}
