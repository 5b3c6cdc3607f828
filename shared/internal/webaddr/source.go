package webaddr

import "feedme/shared/domain"

// HasHiddenKey reports whether a feed is shared although its address may hold a key that nobody agreed to
// share. Those who follow it go on doing so, but nobody else can join.
func HasHiddenKey(feed domain.Source) bool {
	return feed.Owner == "" && !feed.Open && MayHoldKey(feed.URL)
}
