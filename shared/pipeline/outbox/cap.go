package outbox

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// A daily cap goes to the best alerts. If a destination usually gets 300 a day and its cap is 10, only an
// alert that would be among about the best 10 of 300 interrupts: the bar. Such alerts come all through the day, so
// the cap is not used up by breakfast. The rest go to the daily digest.

const (
	// A bar is worked out from the decisions of the last barDays. Once it has seen a whole day and barHistory
	// of them, it reads no further.
	barHistory = 1200
	barDays    = 7
	// A bar is good for barLife, or for barTrial if it rests on less than half a day's scores.
	barLife  = 4 * time.Hour
	barTrial = 20 * time.Minute
)

func isCapped(to domain.Destination) bool { return to.Calm && (to.DailyCap > 0 || to.DigestOnly) }

// overCap reports whether the daily cap leaves a delivery to the digest.
func (s *situation) overCap(d domain.Delivery) bool {
	if !isCapped(s.to) || d.Timing != domain.Instant {
		return false
	}
	if s.to.DigestOnly {
		return true
	}
	// What waits for quiet hours to end counts against the day on which they do.
	_, quiet := s.settings.QuietUntil(s.now)
	usedUp := s.messagesLeft() <= 0 && !quiet
	outranked := d.Ranked && s.hasBar() && d.Score < s.state.Bar.Score
	return usedUp || outranked
}

// messagesLeft returns how many more messages the daily cap allows today.
func (s *situation) messagesLeft() int {
	if s.state.Day != localDay(s.settings, s.now) {
		return s.to.DailyCap
	}
	return s.to.DailyCap - s.state.Today
}

func localDay(settings domain.Settings, t time.Time) string {
	return settings.Local(t).Format(time.DateOnly)
}

func (s *situation) hasBar() bool {
	return s.state.Bar.Cap == s.to.DailyCap && !s.hasCome(s.state.Bar.Until)
}

// needsBar reports whether the bar must be worked out before the pending deliveries can be planned.
func (s *situation) needsBar() bool {
	if !isCapped(s.to) || s.to.DigestOnly {
		return false
	}
	ranked := those(s.pending, func(d domain.Delivery) bool { return d.Ranked && d.Timing == domain.Instant })
	// A burst shows that not every alert fits under the cap, whatever was so a few hours ago.
	burst := len(ranked) > s.to.DailyCap && s.state.Bar.Score == 0
	return burst || len(ranked) > 0 && !s.hasBar()
}

// refreshBar works out the bar from the user's latest decisions, if it is needed.
func (w *worker) refreshBar(ctx context.Context) error {
	s := w.situation()
	if !s.needsBar() {
		return nil
	}
	recent, err := w.readTraffic(ctx)
	if err != nil {
		return fmt.Errorf("reading the latest decisions: %w", err)
	}
	w.state.Bar = s.barFrom(recent)
	return nil
}

// traffic is the alerts that have lately competed for a destination's cap.
type traffic struct {
	// competing has their decisions, newest first.
	competing []domain.Decision
	// cutAt is the time at which the reading stopped, if that was short of barDays.
	cutAt time.Time
}

func (w *worker) readTraffic(ctx context.Context) (traffic, error) {
	now := w.step.Now()
	var recent traffic
	span := store.Span{From: domain.FirstAlertID(now.AddDate(0, 0, -barDays)), Reverse: true, Limit: barHistory}
	for scanned := barHistory; ; scanned += barHistory {
		page, err := w.step.Store.DecisionsForDigest(ctx, w.user, span)
		if err != nil {
			return traffic{}, err
		}
		for _, d := range page {
			if d.Timing == domain.Instant && slices.Contains(d.Destinations, w.to.ID) && !slices.Contains(d.Folded, w.to.ID) {
				recent.competing = append(recent.competing, d)
			}
		}
		if len(page) < barHistory {
			return recent, nil
		}
		span.After = page[len(page)-1].Alert
		if oldest := domain.Arrival(span.After); now.Sub(oldest) >= 24*time.Hour || scanned >= maxDigestScan {
			recent.cutAt = oldest
			return recent, nil
		}
	}
}

// barFrom returns the bar that a destination's traffic calls for.
func (s *situation) barFrom(recent traffic) domain.Bar {
	bar := domain.Bar{Cap: s.to.DailyCap, Until: s.now.Add(barLife)}
	volume := s.dailyVolume(recent)
	if volume <= float64(s.to.DailyCap) {
		return bar
	}

	// Scores shift as the filter learns, so only about two days of them count.
	var scores []float32
	for _, d := range recent.competing {
		if d.Assessment != nil && d.Assessment.Ranked && float64(len(scores)) < 2*volume {
			scores = append(scores, d.Assessment.Score)
		}
	}
	if float64(len(scores)) < volume/2 {
		bar.Until = s.now.Add(barTrial)
	}
	// How many clear the bar varies from day to day, and the cap cuts off the good days. A bar set for exactly
	// the cap would so leave a fifth of it unused.
	aim := s.to.DailyCap + s.to.DailyCap/4
	bar.Score = cutOff(scores, float64(aim)/volume)
	return bar
}

// cutOff returns a score that about a share of some scores reach. It lies halfway between the last that fits
// and the first that does not. Scores that tie stay together, and the best always fit.
func cutOff(scores []float32, share float64) float32 {
	slices.Sort(scores)
	fitting := max(1, int(math.Round(share*float64(len(scores)))))
	if fitting >= len(scores) {
		return 0
	}
	firstOut := scores[len(scores)-fitting-1]
	for _, score := range scores[len(scores)-fitting:] {
		if score > firstOut {
			return (firstOut + score) / 2
		}
	}
	return firstOut
}

// dailyVolume returns how many alerts compete for the cap in a day: the mean of the whole days that had any,
// or today's if that is more already. Counting by days keeps a feed that publishes in one daily burst right.
func (s *situation) dailyVolume(recent traffic) float64 {
	perDay := map[string]int{}
	for _, d := range recent.competing {
		perDay[localDay(s.settings, domain.Arrival(d.Alert))]++
	}
	today := localDay(s.settings, s.now)
	volume := float64(perDay[today])
	delete(perDay, today)

	if !recent.cutAt.IsZero() { // the reading stopped in the middle of a day
		delete(perDay, localDay(s.settings, recent.cutAt))
		if len(perDay) == 0 {
			// Less than a day is never scaled up to one. It may be a burst, or be crowded with an import's backlog.
			days := max(s.now.Sub(recent.cutAt).Hours()/24, 1)
			return max(volume, float64(len(recent.competing))/days)
		}
	}
	total := 0
	for _, count := range perDay {
		total += count
	}
	return max(volume, float64(total)/float64(max(1, len(perDay))))
}
