package ingest

import (
	"feedme/shared/domain"
	"feedme/shared/filter/boilerplate"
	"feedme/shared/source/feed"
)

// markBoilerplate marks in some alerts what nearly all of their feed's entries repeat. It is done at the poll because
// no later step sees a feed's entries side by side.
func markBoilerplate(alerts []domain.Alert, entries []feed.Seen) {
	if len(alerts) == 0 {
		return
	}
	sample := make([]domain.Alert, min(len(entries), boilerplate.SampleSize))
	for i := range sample {
		sample[i] = entries[i].Alert
	}
	pattern := boilerplate.Find(sample)
	for i := range alerts {
		alerts[i].Boilerplate = pattern.In(alerts[i])
	}
}
