package feed

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

var (
	feedScheme = regexp.MustCompile(`^(?i)(?:(?:feed|rss|itpc|pcast):(?://)?|view-source:|//)`)
	withScheme = regexp.MustCompile(`^(?i)([a-z][a-z0-9+.-]*://|(mailto|javascript|data|file|about):)`)
	authority  = regexp.MustCompile(`^([^:]+://)([^/?]*@)?([^/?]*)`)
)

// Address tidies a feed's address as a person typed or pasted it: what surrounds it, a missing or
// feed: scheme, the fragment and the case of the host. Path and query stay byte for byte, spaces aside.
func Address(typed string) (string, error) {
	address := unwrap(typed)
	if address == "" {
		return "", domain.ErrInvalid.Errorf("the address is empty; give one like https://example.org/feed.xml")
	}
	address, _, _ = strings.Cut(address, "#")
	if !withScheme.MatchString(address) {
		address = "https://" + address
	}
	if m := authority.FindStringSubmatch(address); m != nil {
		scheme := m[1]
		user := m[2]
		host := m[3]
		rest := address[len(m[0]):]
		address = strings.ToLower(scheme) + user + strings.ToLower(host) + strings.ReplaceAll(rest, " ", "%20")
	}
	if _, err := outbound.CheckURL(address, true); err != nil {
		return "", err
	}
	return address, nil
}

// LacksScheme reports whether Address has to assume https for what was typed.
func LacksScheme(typed string) bool { return !withScheme.MatchString(unwrap(typed)) }

// unwrap removes what was pasted along with an address: space, quotes or brackets, and a reader's own scheme.
func unwrap(typed string) string {
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
	address := strings.TrimFunc(typed, isBlank)
	for _, pair := range [][2]string{{"<", ">"}, {`"`, `"`}, {"“", "”"}, {"<", ">"}} {
		rest, opened := strings.CutPrefix(address, pair[0])
		// A quote at the end of a query, as in q="heat pumps", belongs to it unless one opened the address.
		if opened || !strings.Contains(address, "?") {
			address = strings.TrimFunc(strings.TrimSuffix(rest, pair[1]), isBlank)
		}
	}
	return feedScheme.ReplaceAllString(address, "")
}

// SameServer reports whether credentials that were given for one address may be sent to another.
func SameServer(from, to string) bool {
	origin, fromErr := url.Parse(from)
	target, toErr := url.Parse(to)
	return fromErr == nil && toErr == nil && trusted(origin, target)
}
