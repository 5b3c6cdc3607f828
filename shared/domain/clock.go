package domain

import (
	"cmp"
	"strings"
	"sync"
	"time"
)

// ClockLayout is how a time of day is written.
const ClockLayout = "15:04"

// QuietHours is the time of day in which chat messages wait. Empty means none.
type QuietHours struct {
	From  string `json:"from,omitempty" yaml:"from,omitempty" cbor:"from,omitempty" example:"22:00"`
	Until string `json:"until,omitempty" yaml:"until,omitempty" cbor:"until,omitempty" example:"07:00"`
}

// Digest says when a user's digests go out.
type Digest struct {
	At      string `json:"at,omitempty" yaml:"at,omitempty" cbor:"at,omitempty" example:"08:00"`
	Weekday string `json:"weekday,omitempty" yaml:"weekday,omitempty" cbor:"weekday,omitempty" example:"monday" doc:"The day of the weekly digest."`
	// Size is zero in the settings of users who never chose one. Read it through Shown.
	Size int `json:"size,omitempty" yaml:"size,omitempty" cbor:"size,omitempty" doc:"How many alerts a digest shows: 10 unless set, up to 50."`
}

// The number of alerts that a digest shows.
const (
	DefaultDigestSize = 10
	MaxDigestSize     = 50
)

// Shown returns how many alerts a digest shows. Its page has the rest.
func (d Digest) Shown() int { return cmp.Or(d.Size, DefaultDigestSize) }

var zones sync.Map // time.LoadLocation reads and parses on every call

// Local returns t on the user's wall clock.
func (s Settings) Local(t time.Time) time.Time {
	if zone, ok := zones.Load(s.TimeZone); ok {
		return t.In(zone.(*time.Location))
	}
	zone, err := time.LoadLocation(s.TimeZone)
	if err != nil {
		return t.UTC() // zones are checked when saved
	}
	zones.Store(s.TimeZone, zone)
	return t.In(zone)
}

// QuietUntil reports whether it is quiet hours at the time now, and if so returns when they end.
func (s Settings) QuietUntil(now time.Time) (time.Time, bool) {
	from := s.Quiet.From
	until := s.Quiet.Until
	clock := s.Local(now).Format(ClockLayout)
	quiet := from <= clock && clock < until
	if from > until { // they span midnight
		quiet = from <= clock || clock < until
	}
	if !quiet {
		return time.Time{}, false
	}
	days := 0
	if clock >= until {
		days = 1
	}
	first, last := s.whenClockShows(s.Local(now), days, until)
	if first.After(now) {
		return first, true
	}
	return last, true
}

// NextDigest returns the first time after now at which the daily or weekly digest is due.
func (s Settings) NextDigest(now time.Time, timing Timing) time.Time {
	local := s.Local(now)
	for days := 0; ; days++ {
		weekday := (local.Weekday() + time.Weekday(days)) % 7
		if timing == Weekly && days < 7 && !strings.EqualFold(weekday.String(), s.Digest.Weekday) {
			continue
		}
		if due, _ := s.whenClockShows(local, days, s.Digest.At); due.After(now) {
			return due
		}
	}
}

// whenClockShows returns when the wall clock first and last shows a time of day, some days after local's date. The
// two differ in an hour that daylight saving repeats. For a time that it skips, both are the moment of the jump.
func (s Settings) whenClockShows(local time.Time, days int, clock string) (first, last time.Time) {
	at, _ := time.Parse(ClockLayout, clock) // checked when saved
	// time.Date may choose either side of a change, so both sides' offsets are tried here.
	wall := time.Date(local.Year(), local.Month(), local.Day()+days, at.Hour(), at.Minute(), 0, 0, time.UTC)
	offset := func(t time.Time) time.Duration {
		_, seconds := s.Local(t).Zone()
		return time.Duration(seconds) * time.Second
	}
	before := offset(wall.AddDate(0, 0, -1))
	after := offset(wall.AddDate(0, 0, 1))
	first = wall.Add(-before)
	last = wall.Add(-after)
	holdsBefore := offset(first) == before
	holdsAfter := offset(last) == after
	switch {
	case holdsBefore && holdsAfter:
		return first, last
	case holdsBefore:
		return first, first
	case holdsAfter:
		return last, last
	}
	jump, _ := s.Local(first).ZoneBounds()
	return jump.UTC(), jump.UTC()
}
