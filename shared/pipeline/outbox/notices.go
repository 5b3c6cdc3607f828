package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/notice"
)

// report is news of a destination's trouble.
type report string

const (
	reportFailing report = "failing"
	reportPause   report = "pause"
	reportBlocked report = "blocked"
	reportExpired report = "expired"
)

// warnAfter is how long a destination that takes urgent alerts may fail before its user is told.
const warnAfter = 15 * time.Minute

// nextReport returns what the user has yet to be told of the destination's trouble, and when.
func (s *situation) nextReport() (report, time.Time) {
	health := s.state.Health
	untold := health.Told.IsZero()
	switch {
	case health.State == domain.Paused && untold:
		return reportPause, s.now
	case health.State == domain.Blocked && untold && slices.ContainsFunc(s.pending, isUrgentNews):
		return reportBlocked, s.now
	case health.State != domain.Paused && s.state.Expired > 0: // in a pause, each probe would have more to tell
		return reportExpired, s.now
	case health.State == domain.Failing && untold && s.state.TakesUrgent:
		return reportFailing, health.Outage.Since.Add(warnAfter)
	}
	return "", time.Time{}
}

// isUrgentNews reports whether a delivery is urgent by its alert, and not because the user asked to have it again.
func isUrgentNews(d domain.Delivery) bool { return isUrgent(d) && !d.Again }

// reportTrouble sends the user a notice of the destination's trouble.
func (w *worker) reportTrouble(ctx context.Context, what report) error {
	// The notice's id comes from the outbox's state. Storing that first makes a repeat the same notice.
	if err := w.checkpoint(ctx); err != nil {
		return err
	}
	except := w.to.ID
	if what == reportExpired { // it may be working again
		except = ""
	}
	if err := w.tell(ctx, w.noticeOf(what), except); err != nil {
		return err
	}
	if what == reportExpired {
		w.state.Expired = 0
	} else {
		w.state.Health.Told = w.step.Now()
	}
	return nil
}

// noticeOf words a report. Neither quiet hours nor a cap delays one that is Operational.
func (w *worker) noticeOf(what report) domain.Alert {
	outage := w.state.Health.Outage
	lastTry := "The last try: " + outage.Problem
	switch what {
	case reportFailing:
		return domain.Alert{
			ID:          w.noticeID(outage.Since.Add(warnAfter), string(what)),
			Title:       "Urgent alerts are not reaching " + w.destinationName(),
			Summary:     "It has failed for 15 minutes. FeedMe keeps trying. " + lastTry,
			Operational: true,
		}
	case reportPause:
		return domain.Alert{
			ID:          w.noticeID(outage.Last.Time, string(what)),
			Title:       "Deliveries to " + w.destinationName() + " are paused",
			Summary:     "Its alerts are kept for as long as your history, and are sent once it works. " + lastTry,
			Operational: w.state.TakesUrgent,
		}
	case reportBlocked:
		first := those(w.worklist.pending, isUrgentNews)[0]
		return domain.Alert{
			ID:          w.noticeID(first.Queued, string(what)),
			Title:       "Urgent alerts are not reaching " + w.destinationName(),
			Summary:     fmt.Sprintf("Its address is %s. They wait until it is confirmed.", w.to.Blocked),
			Operational: true,
		}
	default:
		return domain.Alert{
			ID:      w.noticeID(w.state.LastExpired, string(what)),
			Title:   w.givenUpTitle(w.state.Expired),
			Summary: "They waited for longer than your team keeps its history.",
		}
	}
}

func (w *worker) givenUpTitle(alerts int) string {
	return text.Plural(alerts, "alert") + " could not be sent to " + w.destinationName()
}

// reportGivenUp tells the user of alerts that will not be sent. It quotes none of them: the text that the
// service refused would sink the notice too, and a channel's managers need not see a private title.
func (w *worker) reportGivenUp(ctx context.Context, givenUp []domain.Delivery) error {
	if len(givenUp) == 0 {
		return nil
	}
	w.step.Count("deliveries", "given-up", len(givenUp))
	// A notice about a notice could go on for ever.
	givenUp = those(givenUp, func(d domain.Delivery) bool { return !d.Notice })
	if len(givenUp) == 0 {
		return nil
	}
	first := givenUp[0]
	return w.tell(ctx, domain.Alert{
		ID:      w.noticeID(first.LastAttempt().Time, first.Alert),
		Title:   w.givenUpTitle(len(givenUp)),
		Summary: "The destination's page lists what failed. The last try: " + first.Problem,
	}, "")
}

func (w *worker) noticeID(at time.Time, subject string) string {
	return domain.AlertID(at, 0, w.to.ID+subject)
}

func (w *worker) destinationName() string {
	if w.user.Channel {
		return fmt.Sprintf("“%s” of %s", w.to.Name, w.user.Name)
	}
	return fmt.Sprintf("“%s”", w.to.Name)
}

// tell sends a notice about the destination to all the destinations of whoever looks after it, except one.
func (w *worker) tell(ctx context.Context, alert domain.Alert, except string) error {
	readers := []string{w.user.ID}
	page := "/destinations/" + w.to.ID
	if w.user.Channel {
		caretakers, err := w.caretakers(ctx)
		if err != nil {
			return err
		}
		readers = append(readers, caretakers...)
		page = "/as/" + w.user.ID + page
	}
	alert.URL = w.step.BaseURL + page
	batch, err := notice.Save(ctx, w.step.Store, w.user.Team, readers, alert)
	if err != nil {
		return err
	}
	batch.Except = except
	batch.Operational = alert.Operational
	return w.step.Jobs.Submit(ctx, domain.Job{Batch: &batch})
}

// caretakers returns a shared channel's managers or, if none is left, the team's admins.
func (w *worker) caretakers(ctx context.Context) ([]string, error) {
	members, err := w.step.Store.Users(ctx, w.user.Team)
	if err != nil {
		return nil, fmt.Errorf("reading the users of team %s: %w", w.user.Team, err)
	}
	var managers, admins []string
	for _, member := range members {
		if slices.Contains(w.user.Managers, member.ID) {
			managers = append(managers, member.ID)
		}
		if member.Admin {
			admins = append(admins, member.ID)
		}
	}
	if len(managers) == 0 {
		return admins, nil
	}
	return managers, nil
}
