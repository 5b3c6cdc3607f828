package reader

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader"
)

const (
	// markingTime is the longest that a sync can be between storing EntryMarking and hearing from the reader.
	markingTime = 2 * greader.RequestTimeout
	// decisionTime is how long an entry waits for its decision. After that it is left unread.
	decisionTime = 24 * time.Hour
)

// facts is all that is known of an entry that has a record.
type facts struct {
	record domain.ReaderEntry
	// entry was fetched after the record was read. So if the record says marked and the entry is unread, someone
	// has marked it unread since.
	entry greader.Entry
	// newStar is set if the entry has a star that FeedMe has not counted yet.
	newStar bool
	// decided is set once the entry's alert has its decision.
	decided bool
	// unwanted is set if the decision is to keep the entry from the user.
	unwanted bool
	// recalled is set if the decision now keeps the alert. For an entry that FeedMe marked read, that means that a
	// second look has changed it.
	recalled bool
	rating   domain.Rating
	// shadow is set if the entry's feed is in shadow mode, in which FeedMe changes nothing in the reader.
	shadow bool
}

// change is something to do in the reader.
type change int

const (
	noChange change = iota
	markRead
	markUnread
)

// outcome is what follows from an entry's facts.
type outcome struct {
	record domain.ReaderEntry
	change change
	// rating, if set, is to be recorded.
	rating *domain.ThumbRequest
	// waits is set if the entry needs another look even if nothing changes in the reader.
	waits bool
}

// advance says what follows from an entry's facts.
func advance(f facts, now time.Time) outcome {
	o := outcome{record: f.record}
	if f.record.State == domain.EntryWaiting && f.entry.Read {
		o.record.State = domain.EntryLeft // at once, so that a later "unread" stands
	}
	if f.awaitsDecision(now) || beingMarked(f.record, now) && !f.entry.Read {
		o.waits = true
		return o
	}

	if o.record.State == domain.EntryMarking {
		o.record.State = afterLostAnswer(f.entry)
	}
	switch o.record.State {
	case domain.EntryWaiting:
		o.markIfUnwanted(f, now)
	case domain.EntryMarked:
		o.reviewMark(f, now)
	}
	o.followStar(f, now)
	return o
}

// beingMarked reports whether another sync may be asking the reader to mark an entry at this moment.
func beingMarked(record domain.ReaderEntry, now time.Time) bool {
	return record.State == domain.EntryMarking && now.Sub(record.Asked) < markingTime
}

// afterLostAnswer returns the state of an entry that the reader was asked to mark, with no answer on record.
func afterLostAnswer(entry greader.Entry) domain.EntryState {
	switch {
	case entry.Read, entry.Handling == greader.Touched:
		return domain.EntryMarked
	case entry.Handling == greader.Untouched:
		return domain.EntryWaiting
	default: // the request was lost, or the user has undone it; to ask again might go against them
		return domain.EntryLeft
	}
}

func (o *outcome) markIfUnwanted(f facts, now time.Time) {
	usersOwn := f.entry.Starred || f.entry.Handling == greader.Touched || f.liked()
	if !f.unwanted || usersOwn || f.shadow {
		o.record.State = domain.EntryLeft
		return
	}
	o.record.State = domain.EntryMarking
	o.record.Asked = now
	o.change = markRead
}

// reviewMark ends FeedMe's mark if the user has taken it back, or if the entry is wanted after all.
func (o *outcome) reviewMark(f facts, now time.Time) {
	wanted := f.liked() || f.recalled
	switch {
	case !f.entry.Read && wanted: // perhaps by a sync that died before it could record that
		o.record.State = domain.EntryLeft
	case !f.entry.Read:
		o.record.State = domain.EntryLeft
		o.rate(f, domain.Up, now)
	case wanted && !f.entry.Starred && !f.shadow:
		o.record.State = domain.EntryLeft
		o.change = markUnread
	}
}

// followStar gives a like for a new star, and withdraws that like with the star. Other likes are not the star's
// to withdraw.
func (o *outcome) followStar(f facts, now time.Time) {
	lostStar := f.record.Starred && !f.entry.Starred
	if !f.newStar && !lostStar {
		return
	}
	o.record.Starred = f.newStar
	switch {
	case o.rating != nil: // the like for "unread", which stands with or without a star
	case f.newStar && f.liked():
		o.record.StarLike = time.Time{}
	case f.newStar:
		o.rate(f, domain.Up, now)
		o.record.StarLike = o.rating.At
	case !f.record.StarLike.IsZero() && !f.ratedSinceStar():
		o.rate(f, domain.Withdrawn, now)
		o.record.StarLike = o.rating.At // the like may be on record for a while yet, and is still the star's
	}
}

// rate gives a rating a time after that of every earlier one, since of two ratings the later wins.
func (o *outcome) rate(f facts, thumb domain.Thumb, now time.Time) {
	at := now
	for _, earlier := range []time.Time{f.rating.At, f.record.StarLike} {
		if !at.After(earlier) {
			at = earlier.Add(time.Nanosecond)
		}
	}
	o.rating = &domain.ThumbRequest{Alert: f.record.Alert, Thumb: thumb, At: at}
}

func (f facts) awaitsDecision(now time.Time) bool {
	return !f.decided && now.Sub(domain.Arrival(f.record.Alert)) < decisionTime
}

// liked reports whether the entry has a thumbs-up other than a star's: the user's own, or votes from Slack.
func (f facts) liked() bool {
	votedUp := f.rating.Votes.Count(domain.User{}).Up > 0
	return f.rating.Thumb == domain.Up && (f.ratedSinceStar() || votedUp)
}

// ratedSinceStar reports whether the user's own thumb is later than the star's like. The time of the whole rating
// would not do, since anyone's vote moves that.
func (f facts) ratedSinceStar() bool {
	return f.rating.AllVotes()[domain.Self].At.After(f.record.StarLike)
}
