// Package webaddr says what the parts of a web address are for: which may be a key that must stay hidden, and which
// only track a visit. Everything that shares, shows, exports or compares addresses asks here, so that all agree.
package webaddr

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// MayHoldKey reports whether an address could be a secret, by its query or by its path.
func MayHoldKey(address string) bool {
	if QueryMayHoldKey(address) {
		return true
	}
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	_, found := CutAtKey(u.EscapedPath())
	return found
}

// plainParameters are the names in a feed's query that choose what the feed lists or how it is written. Sites
// do not use them for keys. Names such as id, user and feed_id are left out, because some sites do.
var plainParameters = strings.Fields(`
	q query search search_query s term terms keyword keywords
	tag tags category categories cat topic section label author post_type type
	format output alt feed fmt view mode action title path branch
	lang language locale hl gl ceid country region edition
	sort sortby sortorder order orderby limit count max_results max-results per_page page start points comments`)

// QueryMayHoldKey reports whether an address's query could be a secret. It errs towards yes.
func QueryMayHoldKey(address string) bool {
	_, query, _ := strings.Cut(address, "?")
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(parameter, "=")
		name = strings.ToLower(name)
		if name == "channel_id" || name == "playlist_id" { // YouTube's public ids look random
			continue
		}
		harmless := slices.Contains(plainParameters, name) || namesCampaign(name)
		if !harmless || valueMayBeKey(value) {
			return true
		}
	}
	return false
}

// shortestKey is the length below which a generated key cannot be told from a name.
const shortestKey = 12

// valueMayBeKey reports whether a parameter's value has a long run of characters that is no ordinary word.
func valueMayBeKey(value string) bool {
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("%+:,/.", r) }) {
		mixedCase := run[1:] != strings.ToLower(run[1:])
		if len(run) >= shortestKey && (hasDigit(run) || mixedCase) {
			return true
		}
	}
	return false
}

// CutAtKey returns an escaped path up to the segment that holds a key, or all of it if none does.
// It needs more evidence than a query does, since every address has a path.
func CutAtKey(path string) (before string, found bool) {
	start := 0
	previous := ""
	for segment := range strings.SplitSeq(path, "/") {
		if segmentHoldsKey(previous, segment) {
			return path[:start], true
		}
		start += len(segment) + len("/")
		previous = segment
	}
	return path, false
}

var (
	// keyLabels are the segments by which sites announce that a key comes next.
	keyLabels      = strings.Fields("private secret token key apikey auth")
	youTubeChannel = regexp.MustCompile(`^UC[\w-]{22}$`)

	// keyCharacters are those of hexadecimal, of UUIDs and of base64 for addresses.
	keyCharacters = regexp.MustCompile(`[\w-]+`)
	uuid          = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)
	unbrokenRun   = regexp.MustCompile(`[0-9A-Za-z]{16,}`)
	// wordOrNumber splits BBCWorld2026 into three, and a generated key into many.
	wordOrNumber = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)
)

func segmentHoldsKey(previous, segment string) bool {
	if decoded, err := url.PathUnescape(segment); err == nil {
		segment = decoded
	}
	if previous == "channel" && youTubeChannel.MatchString(segment) { // public, though it looks random
		return false
	}
	labelled := slices.Contains(keyLabels, strings.ToLower(previous))
	return slices.ContainsFunc(keyCharacters.FindAllString(segment, -1), func(name string) bool {
		return len(name) >= shortestKey && (labelled || looksGenerated(name))
	})
}

// looksGenerated tells a key from a title's slug, a date or a name with capitals in it.
func looksGenerated(name string) bool {
	const yearAtTheEnd = len("2026")
	for _, run := range unbrokenRun.FindAllString(name, -1) {
		if hasDigit(run[:len(run)-yearAtTheEnd]) {
			return true
		}
	}
	// A key changes between capitals, small letters and digits every two or three characters. Names seldom do.
	changes := 0
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' }) {
		changes += len(wordOrNumber.FindAllString(part, -1)) - 1
	}
	return changes >= max(4, len(name)/5) || uuid.MatchString(name)
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }
