package notify

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// tidyLink returns an http(s) link in which nothing can end a link in any service's markup, or "".
func tidyLink(link string) string {
	address, ok := parseWeb(link)
	if !ok || strings.ContainsAny(address.Host, `"'<>()*&;`) {
		return ""
	}
	safe := []byte(address.Scheme + "://" + address.Host)
	address.Scheme = ""
	address.User = nil
	address.Host = ""
	for _, b := range []byte(address.String()) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"'<>()[]{}|\\^`*", b) >= 0 {
			safe = fmt.Appendf(safe, "%%%02X", b)
		} else {
			safe = append(safe, b)
		}
	}
	if len(safe) > domain.MaxURLBytes {
		return ""
	}
	return string(safe)
}

// dotted reports whether a link's host has a dot. Discord and Telegram take no other host for a
// link's, and refuse the whole message if one is in a button.
func dotted(link string) bool {
	address, ok := parseWeb(link)
	return ok && strings.Contains(address.Hostname(), ".") && !strings.Contains(address.Hostname(), ":")
}

// buttonSafe reports whether every service will take the link in a button.
func buttonSafe(link string) bool {
	const discordButtonLimit = 512
	if !dotted(link) || len(link) > discordButtonLimit {
		return false
	}
	address, _ := parseWeb(link)
	_, err := netip.ParseAddr(address.Hostname())
	isName := err != nil
	return isName && !under(address, "localhost")
}

// thumbsFitButtons reports whether an alert's thumbs can be buttons. Otherwise they are links in its text.
func thumbsFitButtons(item Item) bool { return buttonSafe(item.Up) && buttonSafe(item.Down) }

// writtenLink matches a link inside a text. It ends before the punctuation of its sentence, and takes
// parentheses only in pairs, as in https://example.org/Go_(game).
var writtenLink = regexp.MustCompile(`https?://(?:[^\s<>"|()，。]|\([^\s<>"|()]*\))*` +
	`(?:[\pL\pN/=_~#&%+@$-]|\([^\s<>"|()]*\))`)

// span is a stretch of a text. If it is a link, url says where to.
type span struct {
	text string
	url  string
}

// splitLinks divides a text into the links that are written in it and the stretches between them.
func splitLinks(s string) []span {
	var spans []span
	done := 0
	for _, match := range writtenLink.FindAllStringIndex(s, -1) {
		written := s[match[0]:match[1]]
		url := tidyLink(written)
		if url == "" {
			continue
		}
		if match[0] > done {
			spans = append(spans, span{text: s[done:match[0]]})
		}
		// The label is the tidy link, which has no user name to disguise its host.
		spans = append(spans, span{text: url, url: url})
		done = match[1]
	}
	if done < len(s) {
		spans = append(spans, span{text: s[done:]})
	}
	return spans
}

// shortenSummary cuts a summary to a length, and never leaves half a link, which would lead nowhere.
func shortenSummary(summary string, length int) string {
	short := text.Shorten(summary, length)
	if short == summary {
		return summary
	}
	cut := len(strings.TrimSuffix(short, "…"))
	for _, match := range writtenLink.FindAllStringIndex(summary, -1) {
		if match[0] < cut && cut < match[1] {
			return summary[:match[0]] + "…"
		}
	}
	return short
}
