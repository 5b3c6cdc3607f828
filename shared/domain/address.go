package domain

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// plainParameters are the names in a feed's query that choose what the feed lists or how it is written. Sites
// do not use them for keys. Names such as id, user and feed_id are left out, because some sites do.
var plainParameters = strings.Fields(`
	q query search search_query s term terms keyword keywords channel_id playlist_id
	tag tags category categories cat topic section label author post_type type
	format output alt feed fmt view mode action title path branch
	lang language locale hl gl ceid country region edition
	sort sortby sortorder order orderby limit count max_results max-results per_page page start points comments`)

// MayHoldKey reports whether an address could be a secret, by its query or by its path.
func MayHoldKey(address string) bool { return queryMayHoldKey(address) || pathHoldsKey(address) }

// generatedName is what the path of a paid podcast or a personal alert has: a UUID, or a long unbroken run of
// letters and digits.
var generatedName = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9A-Za-z]{16,}`)

// pathHoldsKey needs more evidence than a query does, since every address has a path.
func pathHoldsKey(address string) bool {
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(u.Path, "/channel/") { // YouTube's public ids look random
		return false
	}
	return slices.ContainsFunc(generatedName.FindAllString(u.Path, -1), func(name string) bool {
		const yearAtTheEnd = len("2026")
		return strings.ContainsAny(name[:len(name)-yearAtTheEnd], "0123456789")
	})
}

// queryMayHoldKey errs towards yes.
func queryMayHoldKey(address string) bool {
	_, query, _ := strings.Cut(address, "?")
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(parameter, "=")
		name = strings.ToLower(name)
		if name == "channel_id" || name == "playlist_id" { // YouTube's public ids look random
			continue
		}
		known := slices.Contains(plainParameters, name) || strings.HasPrefix(name, "utm_")
		if !known || looksRandom(value) {
			return true
		}
	}
	return false
}

// looksRandom reports whether a value could be a generated key: it has a long run of letters and digits, or
// of hexadecimal groups, that is no ordinary word.
func looksRandom(value string) bool {
	const shortestKey = 12
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("%+:,/.", r) }) {
		hasDigit := strings.ContainsAny(run, "0123456789")
		mixedCase := run[1:] != strings.ToLower(run[1:])
		if len(run) >= shortestKey && (hasDigit || mixedCase) {
			return true
		}
	}
	return false
}

// DefaultWarnAfter is the minutes that a feed fails before a subscriber is told, unless they ask for fewer.
const DefaultWarnAfter = 24 * 60

// HasHiddenKey reports whether a feed is shared although its query may hold a key that nobody agreed to
// share. Those who follow it go on doing so, but nobody else can join.
func (s Source) HasHiddenKey() bool {
	return s.Owner == "" && !s.Open && queryMayHoldKey(s.URL)
}
