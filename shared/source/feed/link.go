package feed

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

var (
	bareHost    = regexp.MustCompile(`^www\.[\w-]+\.[a-z]`)
	percentSign = regexp.MustCompile(`%([0-9a-fA-F]{2})?`)
	// As in a browser, a line break within a link is not part of it.
	lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")
)

// isWebLink reports whether link is an absolute http or https address.
func isWebLink(link string) bool {
	scheme, rest, _ := strings.Cut(link, "://")
	isWeb := strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
	return isWeb && rest != "" && !strings.ContainsAny(rest[:1], "/?#")
}

// absolute returns a link as published if it is absolute and else resolved against base, or "" if it is not a
// web address.
func absolute(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	if link == "" || len(link) > domain.MaxURLBytes {
		return ""
	}
	link = text.Line(withoutDamage(lineBreaks.Replace(link)))
	link = strings.ReplaceAll(link, " ", "%20")
	if strings.Contains(link, "%") { // one that begins no escape is escaped itself
		link = percentSign.ReplaceAllStringFunc(link, func(s string) string { return "%" + cmp.Or(s[1:], "25") })
	}
	if strings.HasPrefix(link, "www.") && bareHost.MatchString(link) {
		link = "https://" + link
	}
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	if !u.IsAbs() {
		link = base.ResolveReference(u).String()
	}
	if !isWebLink(link) || len(link) > domain.MaxURLBytes {
		return ""
	}
	return strings.Clone(link)
}
