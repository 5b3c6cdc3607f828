package simulation

import (
	"bytes"
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/backup"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// subject is a person with an alert's title or id.
type subject struct {
	*person
	alert string
}

// promises is what a scenario was promised, and what was seen of it.
type promises struct {
	people []*person
	// owed has the titles that must be decided, and thumbs the ratings that must stand.
	owed   map[subject]bool
	thumbs map[subject]domain.Thumb
	// decided has each decision as it was last seen.
	decided map[subject]domain.Decision
	// moved is set once the deployment was restored from a backup. What was delivered after the backup began
	// may then come again, and what arrived while it ran, whose titles are in twice, may be decided twice.
	moved bool
	twice []string

	// mustAllArrive is set once no delivery may stay given up.
	mustAllArrive bool

	violations []string
}

func newPromises() promises {
	return promises{owed: map[subject]bool{}, thumbs: map[subject]domain.Thumb{}, decided: map[subject]domain.Decision{}}
}

func (w *world) violate(format string, args ...any) {
	w.violations = append(w.violations, fmt.Sprintf(format, args...))
}

// watchDecisions checks that only a second look changes a decision, once, from hold to deliver.
func (w *world) watchDecisions() {
	for _, p := range w.people {
		for _, d := range must(w.store.Decisions(w.t.Context(), p.user, store.Span{})) {
			old, known := w.decided[subject{p, d.Alert}]
			overturned := old.HeldByModel() && d.Verdict == domain.Deliver && d.Reason.By == domain.BySecondLook
			if known && !overturned && !p.deleted && !reflect.DeepEqual(old, d) {
				w.violate("a decision changed: %s's on %s, from %+v to %+v", p.name, d.Alert, old, d)
			}
			w.decided[subject{p, d.Alert}] = d
		}
	}
}

func (w *world) checkInvariants() {
	w.watchDecisions()
	for _, p := range w.people {
		if p.deleted {
			w.checkErased(p)
			continue
		}
		decisions := w.checkDecisions(p.reload())
		for _, destination := range p.user.Destinations {
			w.checkDeliveries(p, destination.ID, decisions)
		}
	}
	w.checkRatings()
	if len(w.deadLetters) > 0 {
		w.violate("a message fails with no fault: %s", w.deadLetters[0].Body)
	}
	if strings.Contains(w.log.String(), secret) {
		w.violate("a secret is in the log")
	}
}

// checkDecisions wants exactly one for each accepted alert, and at most one for each notice.
func (w *world) checkDecisions(p *person) []domain.Decision {
	decisions, alerts := p.history()
	if w.moved {
		decisions = w.withoutRemnants(decisions, alerts)
	}
	made := map[string]int{}
	for _, d := range decisions {
		alert, kept := alerts[d.Alert]
		if !kept {
			w.violate("%s has a decision without its alert", p.name)
		}
		if made[alert.Title]++; made[alert.Title] == 2 && !strings.Contains(alert.Title, "could not be sent") {
			w.violate("decided twice: %q for %s", alert.Title, p.name)
		}
		if d.Verdict == domain.Duplicate && w.decided[subject{p, d.First}].Verdict != domain.Deliver {
			w.violate("%q is a duplicate for %s of what was not delivered", alert.Title, p.name)
		}
		if d.Verdict == domain.Backlog && w.owed[subject{p, alert.Title}] {
			w.violate("news was taken for backlog: %q for %s", alert.Title, p.name)
		}
	}
	for owed := range w.owed {
		if owed.person == p && made[owed.alert] == 0 {
			w.violate("never decided: %q for %s", owed.alert, p.name)
		}
	}
	return decisions
}

// withoutRemnants drops what a backup may hold of an alert that was just arriving, and has since come again:
// a decision that lacks its alert, or the earlier of two.
func (w *world) withoutRemnants(decisions []domain.Decision, alerts map[string]domain.Alert) []domain.Decision {
	latest := map[string]string{}
	for _, d := range decisions {
		latest[alerts[d.Alert].Title] = d.Alert
	}
	return slices.DeleteFunc(decisions, func(d domain.Decision) bool {
		alert, kept := alerts[d.Alert]
		return !kept || slices.Contains(w.twice, alert.Title) && latest[alert.Title] != d.Alert
	})
}

// checkDeliveries wants each kept alert received, and nothing else.
func (w *world) checkDeliveries(p *person, destination string, decisions []domain.Decision) {
	to, _ := p.user.Destination(destination)
	receipts, states := w.receipts(p, destination), map[string]domain.Delivery{}
	for _, d := range must(w.pipeline.Outbox.Deliveries(w.t.Context(), p.user, to, "", 1000)) {
		if states[d.Alert] = d; d.State != domain.Sent && d.State != domain.Superseded && !w.rightlyGivenUp(p, d) {
			w.violate("never delivered: %s is left %s for %s", d.Alert, d.State, p.name)
		}
	}
	carried := map[string][]receipt{}
	for _, r := range receipts {
		for _, alert := range r.alerts {
			carried[alert] = append(carried[alert], r)
		}
	}
	for _, d := range decisions {
		group := states[d.Alert].Group
		inGroup := group != "" && slices.ContainsFunc(receipts, func(r receipt) bool { return r.grouped && strings.Contains(r.page, group) })
		// A notice has no thumbs by which to know it in a chat.
		chatNotice := d.Source == domain.NoticeSource && to.Kind == domain.Slack && states[d.Alert].State == domain.Sent
		switch received := len(carried[d.Alert]) > 0 || inGroup || chatNotice; {
		case states[d.Alert].State == domain.Failed: // judged above
		case states[d.Alert].State == domain.Superseded: // judged below
		case slices.Contains(d.Destinations, destination) && !received:
			w.violate("never delivered: %s to %s", d.Alert, p.name)
		case !slices.Contains(d.Destinations, destination) && received && !w.moved:
			w.violate("delivered against its decision: %s to %s", d.Alert, p.name)
		}
		w.checkRepeats(carried[d.Alert])
	}
	w.checkAlarms(decisions, states, receipts)
}

// checkAlarms wants the states of each alarm heard in order, once in a list, and the latest never left out.
func (w *world) checkAlarms(decisions []domain.Decision, states map[string]domain.Delivery, receipts []receipt) {
	alarmOf, latest := map[string]string{}, map[string]string{}
	for _, d := range decisions {
		if d.Alarm != "" {
			alarmOf[d.Alert] = d.Alarm
			latest[d.Alarm] = max(latest[d.Alarm], d.Alert)
		}
	}
	for alert, d := range states {
		if d.State == domain.Superseded && alert >= latest[alarmOf[alert]] {
			w.violate("%s was left out, and no later state went in its place", alert)
		}
	}
	lastHeard := map[string]string{}
	for _, r := range receipts {
		listed := map[string]bool{}
		for _, alert := range r.alerts {
			alarm := alarmOf[alert]
			if alarm == "" || r.late {
				continue
			}
			if alert < lastHeard[alarm] || listed[alarm] {
				w.violate("an alarm's states are out of order: %s came with or after %s", alert, lastHeard[alarm])
			}
			lastHeard[alarm], listed[alarm] = alert, true
		}
	}
}

// rightlyGivenUp reports whether a delivery failed only after its plain form was refused, and its user was told.
func (w *world) rightlyGivenUp(p *person, d domain.Delivery) bool {
	_, alerts := p.history()
	told := alerts[d.Alert].Source == domain.NoticeSource // there is no notice about a notice
	for _, alert := range alerts {
		told = told || strings.Contains(alert.Title, "could not be sent")
	}
	return !w.mustAllArrive && d.State == domain.Failed && d.LastAttempt().Refused && d.LastAttempt().Plain && told
}

// checkRepeats allows an alert to come again under the same id, if a sender could not record its answer.
func (w *world) checkRepeats(receipts []receipt) {
	excuses := 0
	for _, r := range receipts {
		if r.sender == nil || r.sender.disturbed {
			excuses++
		}
		if first := receipts[0]; r.id != first.id && !r.grouped && !first.grouped {
			w.violate("the id changed: %s, then %s", first.id, r.id)
		}
	}
	if len(receipts) > excuses+1 && !w.moved {
		w.violate("repeated without cause: %s came %d times", receipts[0].id, len(receipts))
	}
}

func (w *world) receipts(p *person, destination string) (receipts []receipt) {
	if hook, ok := p.hooks[destination]; ok {
		return hook.receipts
	}
	for _, message := range must(w.service.Destinations.Messages(w.t.Context(), p.user, destination, 0)).Items {
		r := receipt{id: message.ID, grouped: message.MoreURL != "", page: message.MoreURL}
		for _, item := range message.Items {
			r.alerts = append(r.alerts, item.AlertID)
		}
		receipts = append(receipts, r)
	}
	return receipts
}

// checkRatings wants each person's last thumb to stand, and the counts to be the sum of the ratings.
func (w *world) checkRatings() {
	for rated, want := range w.thumbs {
		got := must(w.store.RatingsByID(w.t.Context(), rated.user, []string{rated.alert}))[rated.alert].Thumb
		if got != want && !rated.deleted {
			w.violate("a rating was lost or reordered: %s's of %s is %d, not %d", rated.name, rated.alert, got, want)
		}
	}
	if found := must(backup.Check(w.t.Context(), w.service.Operator)); len(found.Differences) > 0 {
		w.violate("the counts are not the sum of the ratings: %+v", found.Differences[0])
	}
}

// private is in the title of every entry of a private feed.
const private = "confidential"

// checkErased wants nothing left that is keyed by a deleted user or their destinations, or came from their private feed.
func (w *world) checkErased(p *person) {
	traces := []string{p.id, private[:6]}
	for _, destination := range p.user.Destinations {
		traces = append(traces, destination.ID)
	}
	items, _, err := w.table.Scan(w.t.Context(), table.Key{}, math.MaxInt)
	for _, item := range must(items, err) {
		// An alert whose poll never committed is known to nothing, and expires.
		stray := strings.Contains(item.Partition, "/alert/") && !item.Expires.IsZero() && w.decided[subject{p, path.Base(item.Partition)}].Alert == ""
		keyed := slices.ContainsFunc(traces, func(trace string) bool { return strings.Contains(item.Partition+" "+item.Sort, trace) })
		named := bytes.Contains(item.Data, []byte(p.name)) && !strings.HasSuffix(item.Partition, "/audit")
		if keyed || named || bytes.Contains(item.Data, []byte(private)) && !stray {
			w.violate("%s was deleted, and %s %s is left", p.name, item.Partition, item.Sort)
		}
	}
}
