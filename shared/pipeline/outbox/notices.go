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
)

// reportTrouble tells the user, through their other destinations, that this one is failing or paused.
func (w *worker) reportTrouble(ctx context.Context, what report) error {
	// The notice's id comes from the trouble. Storing that first makes a repeat the same notice.
	if err := w.checkpoint(ctx); err != nil {
		return err
	}
	trouble := &w.state.Trouble
	alert := domain.Alert{
		ID:          w.noticeID(trouble.Since.Add(warnAfter), string(what)),
		Title:       "Urgent alerts are not reaching " + w.destinationName(),
		Summary:     fmt.Sprintf("It has failed for 15 minutes. FeedMe keeps trying. The last try: %s", trouble.Error),
		Operational: true, // so that neither quiet hours nor a cap delays it
	}
	told := &trouble.Warned
	if what == reportPause {
		told = &trouble.Told
		alert.ID = w.noticeID(trouble.Last, string(what))
		alert.Title = "Deliveries to " + w.destinationName() + " are paused"
		alert.Summary = "Its alerts are kept, and are sent once it works again. The last try: " + trouble.Error
		alert.Operational = w.state.TakesUrgent
	}
	if err := w.tell(ctx, alert, w.to.ID); err != nil {
		return err
	}
	*told = w.step.Now()
	return nil
}

// reportGivenUp tells the user of alerts that will not be sent. It quotes none of them: the text that the
// service refused would sink the notice too, and a channel's managers need not see a private title.
func (w *worker) reportGivenUp(ctx context.Context, givenUp []domain.Delivery) error {
	if len(givenUp) == 0 {
		return nil
	}
	w.step.Count("deliveries", "given-up", len(givenUp))
	decisions, err := w.step.Store.DecisionsByID(ctx, w.user, alertsOf(givenUp))
	if err != nil {
		return fmt.Errorf("reading %d decisions: %w", len(givenUp), err)
	}
	// A notice about a notice could go on for ever.
	givenUp = those(givenUp, func(d domain.Delivery) bool { return decisions[d.Alert].Source != domain.NoticeSource })
	if len(givenUp) == 0 {
		return nil
	}
	first := givenUp[0]
	return w.tell(ctx, domain.Alert{
		ID:      w.noticeID(first.LastAttempt().Time, first.Alert),
		Title:   text.Plural(len(givenUp), "alert") + " could not be sent to " + w.destinationName(),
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
		keepers, err := w.keepers(ctx)
		if err != nil {
			return err
		}
		readers = append(readers, keepers...)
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

// keepers returns a shared channel's managers or, if none is left, the team's admins.
func (w *worker) keepers(ctx context.Context) ([]string, error) {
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
