package reader

import (
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader"
)

func TestASecondLookBringsAnEntryBackAndIsNoLike(t *testing.T) {
	now := time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
	overturned := facts{record: domain.ReaderEntry{State: domain.EntryMarked}, decided: true, recalled: true}
	for name, c := range map[string]struct {
		entry greader.Entry
		want  change
	}{
		"still read":                 {greader.Entry{Read: true}, markUnread},
		"starred":                    {greader.Entry{Read: true, Starred: true}, noChange},
		"unread by a sync that died": {greader.Entry{}, noChange},
	} {
		overturned.entry = c.entry
		if got := advance(overturned, now); got.change != c.want || got.rating != nil {
			t.Errorf("%s: the outcome is %+v, want the change %d and no rating", name, got, c.want)
		}
	}
}
