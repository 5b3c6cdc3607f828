package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/notify"
	"feedme/shared/store"
)

const (
	// checkInDays is how far back a check-in looks for held alerts.
	checkInDays = 7
	// ratingsChecked is how many of a draw's first candidates are looked up for a thumb, at most.
	ratingsChecked = 100
	// Fewer held alerts than fewestAlone get a message of their own only once one has waited for waitAlone. A message
	// for each would undo the filter's work.
	fewestAlone = 3
	waitAlone   = 5 * 24 * time.Hour
)

// isCheckInDue reports whether the destination may have a check-in today.
func (w *worker) isCheckInDue(ctx context.Context) (bool, error) {
	if !w.situation().takesCheckIns() || !w.daysSinceCheckIn(1) {
		return false, nil
	}
	latest, err := w.step.Store.CheckIns(ctx, w.wake.OutboxRef, store.Span{Reverse: true, Limit: checkin.Remembered})
	if err != nil {
		return false, fmt.Errorf("reading the latest check-ins: %w", err)
	}
	ratings, err := w.step.Store.RatingsByID(ctx, w.user, checkin.Alerts(latest))
	if err != nil {
		return false, fmt.Errorf("reading the answers to the latest check-ins: %w", err)
	}
	return w.daysSinceCheckIn(checkin.Gap(latest, ratings)), nil
}

// daysSinceCheckIn reports whether the user's calendar has moved on by so many days since the last check-in.
func (w *worker) daysSinceCheckIn(days int) bool {
	settings := w.user.Settings
	next := settings.Local(w.state.CheckIn.Previous).AddDate(0, 0, days)
	return localDay(settings, next) <= localDay(settings, w.step.Now())
}

// heldPool is what a check-in draws from.
type heldPool struct {
	// held has the newest first.
	held []checkin.Held
	// allWeekly is set if all of them would have waited for the weekly digest, where their check-in then belongs.
	allWeekly bool
}

func (p heldPool) isWorthAMessage(now time.Time) bool {
	oldest := p.held[len(p.held)-1]
	return len(p.held) >= fewestAlone || now.Sub(domain.Arrival(oldest.Alert)) >= waitAlone
}

func heldOf(d domain.Decision) checkin.Held {
	return checkin.Held{Alert: d.Alert, Source: d.Source, Score: d.Assessment.Score}
}

// heldSinceCheckIn reads what the model has held since the last check-in, and would otherwise have come here. Of a
// busy history it reads little more than the last day.
func (w *worker) heldSinceCheckIn(ctx context.Context, until time.Time) (heldPool, error) {
	sources, err := w.sourcesHere(ctx)
	if err != nil || len(sources) == 0 {
		return heldPool{}, err
	}
	span := store.Span{
		From:    domain.FirstAlertID(later(w.state.CheckIn.Previous, until.AddDate(0, 0, -checkInDays))),
		After:   domain.FirstAlertID(until),
		Reverse: true,
		Limit:   decisionsPerRead,
	}
	pool := heldPool{allWeekly: true}
	for scanned := 0; scanned < maxDigestScan && span.From < span.After; scanned += decisionsPerRead {
		page, err := w.step.Store.Decisions(ctx, w.user, span)
		if err != nil {
			return heldPool{}, fmt.Errorf("reading the decisions for a check-in: %w", err)
		}
		for _, d := range page {
			if timing, comesHere := sources[d.Source]; comesHere && d.HeldByModel() {
				pool.held = append(pool.held, heldOf(d))
				pool.allWeekly = pool.allWeekly && timing == domain.Weekly
			}
		}
		if len(page) < decisionsPerRead {
			break
		}
		span.After = page[len(page)-1].Alert
		if len(pool.held) >= checkin.Size && until.Sub(domain.Arrival(span.After)) >= 24*time.Hour {
			break
		}
	}
	return pool, nil
}

// sourcesHere returns the timing of each source whose alerts come to this destination, unless a rule or the model
// holds them. No other source's held alert may be shown here: it may be of a private feed.
func (w *worker) sourcesHere(ctx context.Context) (map[string]domain.Timing, error) {
	subscriptions, err := w.step.Store.Subscriptions(ctx, w.user.Team, w.user.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the subscriptions: %w", err)
	}
	sources := map[string]domain.Timing{}
	for _, sub := range subscriptions {
		muted := w.step.Now().Before(sub.MutedUntil)
		if !muted && slices.Contains(w.user.Route(sub.Destinations), w.to.ID) {
			sources[sub.Source] = sub.Timing
		}
	}
	return sources, nil
}

// markRated returns held alerts with Rated set on those that a draw may meet. It reads the ratings of a few, and of
// more only if that finds any.
func (w *worker) markRated(ctx context.Context, held []checkin.Held) ([]checkin.Held, error) {
	marked := slices.Clone(held)
	for _, size := range []int{checkin.Size + 1, ratingsChecked} {
		candidates := domain.CheckIn{Draws: checkin.Draw(w.user.ID, held, size)}
		ratings, err := w.step.Store.RatingsByID(ctx, w.user, candidates.Shown())
		if err != nil {
			return nil, fmt.Errorf("reading the ratings of a check-in's candidates: %w", err)
		}
		if len(ratings) == 0 {
			break
		}
		for i, alert := range marked {
			marked[i].Rated = checkin.HasThumb(ratings[alert.Alert])
		}
	}
	return marked, nil
}

// draw picks a check-in that fits in one of the service's messages, so that "none of these" covers only what its
// reader sees. It also returns the items to show.
func (w *worker) draw(ctx context.Context, held []checkin.Held) (domain.CheckIn, []notify.Item, error) {
	held, err := w.markRated(ctx, held)
	if err != nil {
		return domain.CheckIn{}, nil, err
	}
	for size := checkin.Size; ; size-- {
		checkIn := domain.CheckIn{Draws: checkin.Draw(w.user.ID, held, size)}
		byAlert, err := w.items(ctx, checkIn.Shown())
		if err != nil {
			return domain.CheckIn{}, nil, err
		}
		checkIn.Draws = those(checkIn.Draws, func(d domain.Draw) bool { return d.Rated || byAlert[d.Alert].AlertID != "" })

		var items []notify.Item
		for _, alert := range checkIn.Shown() {
			item := byAlert[alert]
			item.Held = true
			items = append(items, item)
		}
		if len(items) == 0 {
			return domain.CheckIn{}, nil, nil
		}
		// A digest's message has the most around its alerts.
		message := w.checkInMessage(newBundle(domain.Daily, nil, checkIn), items)
		message.Type = notify.TypeDigest
		if notify.Capacity(w.to, message) >= len(items) {
			return checkIn, items, nil
		}
	}
}
