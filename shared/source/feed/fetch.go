package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// Request says what to fetch.
type Request struct {
	URL string
	// Headers are a private feed's credentials. They are sent to the host of URL alone.
	Headers map[string]string
	// ETag and LastModified are those of the last response.
	ETag, LastModified string
}

// Response is a feed that was fetched.
type Response struct {
	// NotModified means that there is no Document, because the last one still stands.
	NotModified bool
	Document
	ETag, LastModified string
	// MovedTo is the address to use from now on, if the feed has moved for good.
	MovedTo string
	// Hint is the longest wait that the publisher asks for.
	Hint time.Duration
}

// Error is a failure of a feed or its server. Its text has no part of the address.
type Error struct {
	Cause string
	// RetryAfter is the wait that the server asked for, if any.
	RetryAfter time.Duration
	// Gone means that the publisher has withdrawn the feed.
	Gone bool
}

func (e *Error) Error() string { return e.Cause }

// Fetcher fetches feeds, a few at a time from each host. It is safe for concurrent use.
type Fetcher struct {
	client *http.Client
	now    func() time.Time
	hosts  hostSlots
}

// NewFetcher returns a fetcher that sends its requests with client, and follows redirects itself.
func NewFetcher(client *http.Client, now func() time.Time) *Fetcher {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Fetcher{client: &direct, now: now}
}

// Fetch polls a feed within the deadline of ctx. The feed's own failures are an *Error. ErrBusy and
// context.Canceled say nothing about the feed.
func (f *Fetcher) Fetch(ctx context.Context, request Request) (Response, error) {
	p, err := f.get(ctx, request)
	if err != nil {
		return Response{}, err
	}
	return f.read(request, p)
}

// page is the answer at the end of any redirects.
type page struct {
	address *url.URL
	movedTo string
	status  int
	header  http.Header
	body    []byte
}

const maxRedirects = 10

func (f *Fetcher) get(ctx context.Context, request Request) (page, error) {
	origin, err := outbound.CheckURL(request.URL, true) // the client refuses private addresses as it dials
	if err != nil {
		return page{}, &Error{Cause: err.Error()}
	}
	address, movedTo, permanent := origin, "", true
	for range maxRedirects + 1 {
		p, err := f.exchange(ctx, request, origin, address)
		if err != nil {
			return page{}, err
		}
		if !isRedirect(p.status) {
			p.movedTo = movedTo
			return p, f.failure(p, request, origin)
		}
		target := p.header.Get("Location")
		if address, err = follow(origin, address, target); err != nil || target == "" {
			return page{}, &Error{Cause: "the server redirects to something that is not a web address; only its publisher can mend that"}
		}
		permanent = permanent && (p.status == http.StatusMovedPermanently || p.status == http.StatusPermanentRedirect)
		if permanent && mayMove(request, origin, address) {
			movedTo = address.String()
		}
	}
	return page{}, &Error{Cause: fmt.Sprintf("the server redirects more than %d times; it may want a sign-in or cookies", maxRedirects)}
}

// exchange makes one request.
func (f *Fetcher) exchange(ctx context.Context, request Request, origin, address *url.URL) (page, error) {
	req := (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}).WithContext(ctx)
	req.Header.Set("User-Agent", outbound.UserAgent)
	req.Header.Set("Accept", "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8")
	if trusted(origin, address) {
		for name, value := range request.Headers {
			req.Header.Set(name, value)
		}
		req.Header.Del("Accept-Encoding") // the transport unpacks only what it has asked for itself
	}
	if request.ETag != "" {
		req.Header.Set("If-None-Match", request.ETag)
	}
	if request.LastModified != "" {
		req.Header.Set("If-Modified-Since", request.LastModified)
	}

	release, late, err := f.hosts.acquire(ctx, hostPort(address))
	if err != nil {
		return page{}, err
	}
	defer release()
	p, err := f.send(req)
	switch {
	case err == nil:
		return p, nil
	case errors.Is(err, errTooLarge):
		return page{}, &Error{Cause: err.Error()}
	case errors.Is(ctx.Err(), context.Canceled):
		return page{}, ctx.Err()
	case ctx.Err() != nil && late:
		return page{}, ErrBusy
	}
	return page{}, &Error{Cause: outbound.Cause(err)}
}

func (f *Fetcher) send(req *http.Request) (page, error) {
	response, err := f.client.Do(req)
	if err != nil {
		return page{}, err
	}
	defer response.Body.Close()
	p := page{address: req.URL, status: response.StatusCode, header: response.Header}
	if p.status/100 != 2 {
		return p, nil
	}
	if response.ContentLength > domain.MaxFeedBytes {
		return page{}, errTooLarge
	}
	if p.body, err = io.ReadAll(io.LimitReader(response.Body, domain.MaxFeedBytes+1)); len(p.body) > domain.MaxFeedBytes {
		return page{}, errTooLarge
	}
	return p, err
}

// failure returns the *Error that a page's status stands for, if any.
func (f *Fetcher) failure(p page, request Request, origin *url.URL) error {
	conditional := request.ETag != "" || request.LastModified != ""
	credentials := len(request.Headers) > 0 || origin.User != nil
	denied := p.status == http.StatusUnauthorized || p.status == http.StatusForbidden
	advice := "check the address"
	switch {
	case p.status/100 == 2, p.status == http.StatusNotModified && conditional:
		return nil
	case denied && credentials && !trusted(origin, p.address):
		advice = "the feed redirects to another host, where its credentials are not sent; subscribe to that address instead"
	case denied && credentials:
		advice = "check the feed's credentials"
	case denied:
		advice = "the feed needs a user name and password or a header, or the site shuts out feed readers"
	case p.status == http.StatusGone:
		advice = "the publisher has withdrawn the feed; look for a new address on the site"
	case p.status == http.StatusTooManyRequests:
		advice = "it wants fewer requests; try later, or poll less often"
	case p.status >= http.StatusInternalServerError:
		advice = "the fault is the server's; try later"
	}
	return &Error{
		Cause:      fmt.Sprintf("the server answered %s: %s", strings.TrimSpace(fmt.Sprint(p.status, " ", http.StatusText(p.status))), advice),
		RetryAfter: outbound.RetryAfter(p.header, f.now()),
		Gone:       p.status == http.StatusGone,
	}
}

func (f *Fetcher) read(request Request, p page) (Response, error) {
	response := Response{ETag: validator(p.header.Get("ETag")), LastModified: validator(p.header.Get("Last-Modified"))}
	if p.movedTo != request.URL {
		response.MovedTo = p.movedTo
	}
	if response.NotModified = p.status == http.StatusNotModified; response.NotModified {
		response.ETag, response.LastModified = request.ETag, request.LastModified
	} else {
		var err error
		if response.Document, err = Parse(p.body, p.header.Get("Content-Type"), p.address.String()); err != nil {
			return Response{}, &Error{Cause: err.Error()}
		}
	}
	response.Hint = max(response.TTL, freshness(p.header, f.now()))
	return response, nil
}

// validator drops a value that could not be stored with the feed.
func validator(value string) string {
	if len(value) > 512 || strings.ToValidUTF8(value, "") != value {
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
