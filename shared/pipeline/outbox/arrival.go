package outbox

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// Arrival returns when an alert that is queued at some time reaches a destination that works: at the earliest,
// and at the latest. The two differ where a daily cap may leave the alert to the digest. The minute for which
// a roll-up may wait is not counted.
func Arrival(
	settings domain.Settings, to domain.Destination, timing domain.Timing, queued time.Time,
) (earliest, latest time.Time) {
	timing = timingAt(to, timing)
	switch {
	case timing == domain.Urgent:
		return queued, queued
	case isDigest(timing):
		due := afterQuietHours(settings, to, settings.NextDigest(queued, timing))
		return due, due
	}
	earliest = afterQuietHours(settings, to, queued)
	if !isCapped(to) {
		return earliest, earliest
	}
	return earliest, afterQuietHours(settings, to, settings.NextDigest(earliest, domain.Daily))
}

// timingAt returns the timing that applies at a destination. One that cannot show a list has no digests.
func timingAt(to domain.Destination, timing domain.Timing) domain.Timing {
	if isDigest(timing) && !notify.TakesLists(to.Kind) {
		return domain.Instant
	}
	return timing
}

func isDigest(timing domain.Timing) bool { return timing == domain.Daily || timing == domain.Weekly }

func isCapped(to domain.Destination) bool { return to.Calm && to.DailyCap > 0 }

// afterQuietHours returns the first time from t on at which a destination may disturb its reader.
func afterQuietHours(settings domain.Settings, to domain.Destination, t time.Time) time.Time {
	until, quiet := settings.QuietUntil(t)
	if quiet && to.Calm {
		return until
	}
	return t
}
