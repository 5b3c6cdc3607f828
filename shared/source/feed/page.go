package feed

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"feedme/shared/internal/outbound"
)

// page is the answer at the end of any redirects.
type page struct {
	address *url.URL
	movedTo string
	status  int
	header  http.Header
	body    string
	memory  *reservation
}

func (p page) succeeded() bool { return p.status/100 == 2 }

// failure returns the *Error that the page's status stands for, if any.
func (p page) failure(request Request, origin *url.URL, now time.Time) error {
	conditional := request.ETag != "" || request.LastModified != ""
	if p.succeeded() || p.status == http.StatusNotModified && conditional {
		return nil
	}
	status := strings.TrimSpace(fmt.Sprint(p.status, " ", http.StatusText(p.status)))
	return &Error{
		Cause:      fmt.Sprintf("the server answered %s: %s", status, p.advice(request, origin)),
		RetryAfter: outbound.RetryAfter(p.header, now),
		Gone:       p.status == http.StatusGone,
	}
}

func (p page) advice(request Request, origin *url.URL) string {
	credentials := len(request.Headers) > 0 || origin.User != nil
	denied := p.status == http.StatusUnauthorized || p.status == http.StatusForbidden
	switch {
	case denied && credentials && !trusted(origin, p.address):
		return "the feed redirects to another host, where its credentials are not sent; use that address instead"
	case denied && credentials:
		return "check the feed's credentials"
	case denied:
		return "the feed needs a user name and password or a header, or the site wants another user agent"
	case p.status == http.StatusGone:
		return "the publisher has withdrawn the feed; look for a new address on the site"
	case p.status == http.StatusTooManyRequests:
		return "it wants fewer requests; try later, or poll less often"
	case p.status >= http.StatusInternalServerError:
		return "the fault is the server's; try later"
	}
	return "check the address"
}

// read parses the page as a feed. The response takes over the page's memory.
func (p page) read(request Request, now time.Time) (Response, error) {
	response := Response{MovedTo: p.movedTo, memory: p.memory}
	if p.status == http.StatusNotModified {
		response.NotModified = true
		response.ETag = request.ETag
		response.LastModified = request.LastModified
		return response, nil
	}
	doc, err := parseBody(p.body, p.header.Get("Content-Type"), p.address.String())
	if err != nil {
		return Response{}, &Error{Cause: err.Error()}
	}
	response.Document = doc
	response.ETag = validator(p.header.Get("ETag"))
	response.LastModified = validator(p.header.Get("Last-Modified"))
	response.Hint = max(doc.TTL, freshness(p.header, now))
	return response, nil
}

// validator drops a value that could not be stored with the feed.
func validator(value string) string {
	if len(value) > 512 || !utf8.ValidString(value) {
		return ""
	}
	return value
}

var maxAge = regexp.MustCompile(`(?i)(?:^|[\s,])max-age="?(\d{1,9})`)

// freshness returns how long a response says that it stays fresh. As in RFC 9111, max-age overrides
// Expires, and Expires is read against the server's own clock.
func freshness(header http.Header, now time.Time) time.Duration {
	if m := maxAge.FindStringSubmatch(strings.Join(header.Values("Cache-Control"), ",")); m != nil {
		return time.Duration(number(m[1])) * time.Second
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	expires, _ := http.ParseTime(header.Get("Expires")) // unreadable means expired
	return max(expires.Sub(now), 0)
}
