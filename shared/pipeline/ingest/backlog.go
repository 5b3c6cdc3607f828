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
	// maxDoubtfulNews is how many entries that look old are delivered all the same. More at once are an archive.
	maxDoubtfulNews = 10
	// An undated entry is news if it is among a poll's first maxUndatedNews new entries.
	maxUndatedNews = 500
)

// entryGroups divides a poll's entries into news, backlog and edits, for those who already follow the feed.
type entryGroups struct {
	news, backlog []string
	cause         domain.BacklogCause
	edited        []domain.Alert
}

// groupEntries divides entries, which come newest first. It takes the source as it was before the poll.
func groupEntries(source domain.Source, entries []feed.Seen, now time.Time) entryGroups {
	if source.Poll.Succeeded.IsZero() {
		return groupFirstPoll(source, entries, now)
	}
	groups := entryGroups{cause: domain.ArchiveDumped}
	cutoff := archiveCutoff(source.Poll.Succeeded, entries)
	newest := latestDate(entries, func(feed.Seen) bool { return true })
	for _, e := range entries {
		above := len(groups.news) + len(groups.backlog)
		switch {
		case !e.New && e.Edited:
			groups.edited = append(groups.edited, e.Alert)
		case !e.New:
		case e.Published.IsZero() && above >= maxUndatedNews:
			groups.backlog = append(groups.backlog, e.ID)
		case e.Published.IsZero(), e.Published.After(cutoff):
			groups.news = append(groups.news, e.ID)
		case source.Poll.Succeeded.Sub(e.Updated) <= archiveAge: // it was just updated
			groups.news = append(groups.news, e.ID)
		case e.Published.Equal(newest):
			groups.news = append(groups.news, e.ID)
			newest = time.Time{} // only the first, since an archive may give all its entries one date
		default:
			groups.backlog = append(groups.backlog, e.ID)
		}
	}
	if len(groups.backlog) <= maxDoubtfulNews {
		groups.news = append(groups.news, groups.backlog...)
		groups.backlog = nil
	}
	return groups
}

// archiveCutoff returns the date after which every new entry is news. That is archiveAge before the last poll, or the
// date of the latest known entry if that is earlier: a slow blog may publish a post weeks after the date that it gives.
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

// groupFirstPoll divides the entries of an imported feed. What it has published since the import is news.
func groupFirstPoll(source domain.Source, entries []feed.Seen, now time.Time) entryGroups {
	groups := entryGroups{cause: domain.ListedAtSubscribing}
	since := source.Imported
	if since.IsZero() {
		since = source.Poll.FailingSince
	}
	// If the first poll came soon after the import, an entry of doubtful date was almost certainly there already.
	late := source.Poll.Failures > 0 || now.Sub(since) >= domain.DefaultInterval*time.Minute
	for i, e := range entries {
		surely := e.Published.After(since) && !e.Published.After(now)
		perhaps := e.Published.After(since) ||
			e.Published.IsZero() && i < maxDoubtfulNews ||
			e.Published.Equal(since.Truncate(day)) // a date without a time of day
		if e.New && !since.IsZero() && (surely || perhaps && late) {
			groups.news = append(groups.news, e.ID)
		} else {
			groups.backlog = append(groups.backlog, e.ID)
		}
	}
	return groups
}
