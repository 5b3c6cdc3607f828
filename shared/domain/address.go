package domain

import "feedme/shared/internal/webaddr"

// DefaultWarnAfter is the minutes that a feed fails before a subscriber is told, unless they ask for fewer.
const DefaultWarnAfter = 24 * 60

// HasHiddenKey reports whether a feed is shared although its address may hold a key that nobody agreed to
// share. Those who follow it go on doing so, but nobody else can join.
func (s Source) HasHiddenKey() bool {
	return s.Owner == "" && !s.Open && webaddr.MayHoldKey(s.URL)
}
