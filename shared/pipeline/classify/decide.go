package classify

import (
	"cmp"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
)

// decide makes the decision on one alert for one subscriber. Whatever fails delivers.
func (r *run) decide(m *model, alert domain.Alert, s subscriber) domain.Decision {
	d := domain.Decision{User: s.user.ID, Alert: alert.ID, Source: alert.Source}
	if s.sub.Title != alert.SourceTitle {
		d.SourceTitle = text.Shorten(s.sub.Title, 60)
	}

	if verdict, reason, settled := r.settle(alert, s); settled {
		d.Verdict = verdict
		d.Reason = reason
		if verdict == domain.Backlog { // a score lets the user sort the backlog, and rate it usefully
			if outcome, err := m.ask(alert, s); err == nil {
				d.Assessment = &outcome.Assessment
			}
		}
		return r.route(d, alert, s)
	}

	outcome, err := m.ask(alert, s)
	if err != nil {
		r.step.Log.Error("the model could not score an alert",
			"team", r.team.ID, "user", s.user.ID, "alert", alert.ID, "error", err)
		d.Verdict = domain.Deliver
		d.Reason = because(domain.ByFailure, "Delivered because the model could not score it: %s.", shortError(err))
		return r.route(d, alert, s)
	}
	d.Verdict = outcome.Verdict
	d.Reason = outcome.Reason
	d.Assessment = &outcome.Assessment
	return r.route(d, alert, s)
}

// settle gives the verdict where it does not depend on the model. The order of its cases is their precedence.
func (r *run) settle(alert domain.Alert, s subscriber) (verdict domain.Verdict, reason domain.Reason, settled bool) {
	ruled := r.ruled[refOf(alert, s)]
	precedent := r.precedents[refOf(alert, s)]
	// A mute lets this through, or a pager would stay open after the problem has ended.
	endsWhatWasSent := alert.Resolved && precedent.Verdict == domain.Deliver
	switch {
	case alert.Source == domain.NoticeSource:
		return domain.Deliver, because(domain.ByNotice, "A notice from FeedMe."), true
	case r.batch.Backlog:
		return domain.Backlog, domain.Reason{By: domain.ByBacklog, Text: backlogReason(r.batch.BacklogCause)}, true
	case ruled.Err != nil:
		return domain.Deliver, because(domain.ByFailure, "Delivered because your rule failed: %s (%s).",
			shortError(ruled.Err), rule.Quote(ruled.Rule, sourceName(alert, s))), true
	case ruled.Matched:
		return ruled.Rule.Action, because(domain.ByRule, "Matched your rule: %s.",
			rule.Quote(ruled.Rule, sourceName(alert, s))), true
	case r.isMuted(s) && !endsWhatWasSent:
		return domain.Hold, because(domain.ByMute, "You muted this source until %s.",
			s.user.Settings.Local(s.sub.MutedUntil).Format("2 Jan 15:04")), true
	case precedent.Verdict == domain.Deliver && !skipsFilter(alert, s):
		return domain.Deliver, because(domain.ByIncident, "You were sent the previous news of this incident."), true
	case alert.Follows != "" && precedent.Verdict == "":
		return domain.Deliver, because(domain.ByIncident, "You may be sent the previous news of this incident."), true
	case s.sub.Mode == domain.Unfiltered:
		return domain.Deliver, because(domain.ByUnfiltered, "This subscription is unfiltered."), true
	case skipsFilter(alert, s):
		return domain.Deliver, because(domain.ByOperational, "Operational alerts are always delivered."), true
	case heldByFilter(precedent):
		return domain.Hold, because(domain.ByIncident, "Your filter held the previous news of this incident."), true
	}
	if repeat := r.repeats[refOf(alert, s)]; repeat.everywhere {
		return domain.Duplicate, domain.Reason{By: domain.ByDuplicate, Text: repeat.reason()}, true
	}
	return "", domain.Reason{}, false
}

// skipsFilter reports whether an alert is delivered for being operational.
func skipsFilter(alert domain.Alert, s subscriber) bool {
	return alert.Operational && s.sub.Mode != domain.Filtered
}

func (r *run) isMuted(s subscriber) bool { return r.step.Now().Before(s.sub.MutedUntil) }

func (r *run) isSettled(alert domain.Alert, s subscriber) bool {
	_, _, settled := r.settle(alert, s)
	return settled
}

func because(by domain.Decider, format string, args ...any) domain.Reason {
	return domain.Reason{By: by, Text: fmt.Sprintf(format, args...)}
}

func shortError(err error) string { return text.Shorten(err.Error(), 150) }

// sourceName has the subscriber's name for the alert's source, by its id.
func sourceName(alert domain.Alert, s subscriber) map[string]string {
	return map[string]string{alert.Source: text.Shorten(cmp.Or(s.sub.Title, alert.SourceTitle), 60)}
}

func backlogReason(cause domain.BacklogCause) string {
	switch cause {
	case domain.ListedAtSubscribing:
		return "Not new: it was in the feed when you subscribed."
	case domain.ArchiveDumped:
		return "Not new: the feed listed it at once with many other old entries."
	case domain.InReaderAtConnecting:
		return "Not new: it was in your reader already."
	case domain.ReadInReader:
		return "Not new: it was read in your reader before FeedMe saw it."
	case domain.Overtaken:
		return "Not new: a later state of this alarm had already arrived."
	case domain.PushedUnfollowed:
		return "Not new: the inbox accepted it while nobody followed it."
	default: // a job that format 1 filed
		return "Not new: it was in the feed when you subscribed, or came from the feed's archive."
	}
}

// route completes a decision with where it goes, how soon, and how loudly.
func (r *run) route(d domain.Decision, alert domain.Alert, s subscriber) domain.Decision {
	repeat := r.repeats[refOf(alert, s)]
	if d.Verdict == domain.Duplicate {
		d.First = repeat.first.ID
	}
	if d.Verdict != domain.Deliver {
		return d
	}

	var deciding domain.Rule
	if d.Reason.By == domain.ByRule {
		deciding = r.ruled[refOf(alert, s)].Rule
	}
	d.Timing = s.sub.Timing
	if alert.Operational || d.Reason.By == domain.ByRule {
		d.Timing = domain.Urgent
	}
	d.Priority = deciding.Priority
	d.Alarm = alert.Alarm()
	d.Resolved = alert.Resolved
	d.Destinations = slices.DeleteFunc(s.user.Route(deciding.Destinations, s.sub.Destinations), func(id string) bool {
		return id == r.batch.Except || slices.Contains(repeat.destinations, id)
	})
	if precedent := r.precedents[refOf(alert, s)]; precedent.Verdict == domain.Deliver {
		d = followRoute(d, precedent, s.user)
	}
	if alert.Resolved && d.Priority == domain.Critical { // good news need not wake anyone
		d.Priority = ""
	}
	if len(repeat.destinations) > 0 {
		d.Reason.Text += " " + repeat.exception(s.user)
	}
	return d
}
