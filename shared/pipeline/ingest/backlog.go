package ingest

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// Backlog enters the history without being delivered. It is what a feed listed when someone subscribed, and an
// archive that a feed lists all at once. When in doubt, an entry is news.
const (
	// An entry looks old if it is dated more than archiveAge before the last good poll.
	archiveAge = 7 * day
	// few is how many entries that look old, or might be, are still delivered.
	few = 10
	// maxUndatedNews is how many new entries may come before an undated one that is news.
	maxUndatedNews = 500
)

// sortedEntries says what a poll's entries are to those who already follow the feed.
type sortedEntries struct {
	news, backlog []string
	cause         domain.BacklogCause
	edited        []domain.Alert
}

// sortEntries sorts entries, given newest first, by the source as it was before the poll.
func sortEntries(source domain.Source, entries []feed.Seen, now time.Time) sortedEntries {
	if source.Poll.Succeeded.IsZero() {
		return sortFirstPoll(source, entries, now)
	}
	sorted := sortedEntries{cause: domain.ArchiveDumped}
	cutoff := archiveCutoff(source.Poll.Succeeded, entries)
	newest := latestDate(entries, func(feed.Seen) bool { return true })
	for _, e := range entries {
		above := len(sorted.news) + len(sorted.backlog)
		switch {
		case !e.New && e.Edited:
			sorted.edited = append(sorted.edited, e.Alert)
		case !e.New:
		case e.Published.IsZero() && above >= maxUndatedNews:
			sorted.backlog = append(sorted.backlog, e.ID)
		case e.Published.IsZero(), e.Published.After(cutoff):
			sorted.news = append(sorted.news, e.ID)
		case source.Poll.Succeeded.Sub(e.Updated) <= archiveAge: // it was just updated
			sorted.news = append(sorted.news, e.ID)
		case e.Published.Equal(newest):
			sorted.news = append(sorted.news, e.ID)
			newest = time.Time{} // an archive may have one date throughout
		default:
			sorted.backlog = append(sorted.backlog, e.ID)
		}
	}
	if len(sorted.backlog) <= few {
		sorted.news = append(sorted.news, sorted.backlog...)
		sorted.backlog = nil
	}
	return sorted
}

// archiveCutoff returns the date after which no entry is archive. What is later than all that a feed had is its
// news, however long it lay in draft.
func archiveCutoff(lastPoll time.Time, entries []feed.Seen) time.Time {
	cutoff := lastPoll.Add(-archiveAge)
	latestKnown := latestDate(entries, func(e feed.Seen) bool { return !e.New })
	if !latestKnown.IsZero() && latestKnown.Before(cutoff) {
		return latestKnown
	}
	return cutoff
}

func latestDate(entries []feed.Seen, counts func(feed.Seen) bool) time.Time {
	var latest time.Time
	for _, e := range entries {
		if counts(e) && e.Published.After(latest) {
			latest = e.Published
		}
	}
	return latest
}

// sortFirstPoll sorts the entries of an imported feed. What it has published since the import is news.
func sortFirstPoll(source domain.Source, entries []feed.Seen, now time.Time) sortedEntries {
	sorted := sortedEntries{cause: domain.ListedAtSubscribing}
	since := source.Imported
	if since.IsZero() {
		since = source.Poll.FailingSince
	}
	// After a prompt first poll, a doubtful entry was all but surely there at the import.
	late := source.Poll.Failures > 0 || now.Sub(since) >= domain.DefaultInterval*time.Minute
	for i, e := range entries {
		surely := e.Published.After(since) && !e.Published.After(now)
		perhaps := e.Published.After(since) ||
			e.Published.IsZero() && i < few ||
			e.Published.Equal(since.Truncate(day)) // a date without a time of day
		if e.New && !since.IsZero() && (surely || perhaps && late) {
			sorted.news = append(sorted.news, e.ID)
		} else {
			sorted.backlog = append(sorted.backlog, e.ID)
		}
	}
	return sorted
}
