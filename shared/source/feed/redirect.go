package feed

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/internal/outbound"
)

func isRedirect(status int) bool {
	return status >= http.StatusMovedPermanently && status <= http.StatusSeeOther ||
		status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func isPermanent(status int) bool {
	return status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect
}

// follow resolves a link from a page. The origin's user and password go along only where they are safe.
func follow(origin, from *url.URL, link string) (*url.URL, error) {
	if link == "" {
		return nil, errors.New("the link is empty")
	}
	// Browsers escape a space. Left in a query, it would break the request's first line.
	target, err := from.Parse(strings.ReplaceAll(link, " ", "%20"))
	if err != nil {
		return nil, err
	}
	target.Fragment = ""
	target.RawFragment = ""
	target.User = nil
	if trusted(origin, target) {
		target.User = origin.User
	}
	return outbound.CheckURL(target.String(), true)
}

// trusted reports whether credentials meant for origin may be sent to target: the same server, or the
// same host upgraded from http to https.
func trusted(origin, target *url.URL) bool {
	from, to := hostPort(origin), hostPort(target)
	upgraded := origin.Scheme == "http" && target.Scheme == "https" &&
		strings.TrimSuffix(from, ":80") == strings.TrimSuffix(to, ":443")
	return upgraded || origin.Scheme == target.Scheme && from == to
}

func hostPort(u *url.URL) string {
	port := u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return strings.ToLower(u.Hostname()) + ":" + port
}

// mayMove reports whether target can replace a feed's address. A query may hold a token, so it counts
// as a credential, which must neither go to another host nor be lost.
func mayMove(request Request, origin, target *url.URL) bool {
	if len(request.Headers) > 0 || origin.User != nil || origin.RawQuery != "" {
		return trusted(origin, target) && (origin.RawQuery == "" || origin.RawQuery == target.RawQuery)
	}
	return origin.Scheme == "http" || target.Scheme == "https"
}
