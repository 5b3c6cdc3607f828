package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// Request says what to fetch.
type Request struct {
	URL string
	// Headers are a private feed's credentials. They are sent to the host of URL alone.
	Headers map[string]string
	// UserAgent, if set, replaces FeedMe's own.
	UserAgent string
	// ETag and LastModified are those of the last response.
	ETag, LastModified string
	// Patient makes the request wait its turn at a busy host, as it should when a user is waiting for it.
	Patient bool
}

// Response is a feed that was fetched. The caller must Release it.
type Response struct {
	// NotModified means that there is no Document, because the last one still stands.
	NotModified bool
	Document
	ETag, LastModified string
	// MovedTo is the address to use from now on, if the feed has moved for good.
	MovedTo string
	// Hint is the longest wait that the publisher asks for.
	Hint time.Duration

	memory *reservation
}

// Release says that the entries are no longer needed, so that another large feed can be read.
func (r Response) Release() { r.memory.release() }

// Error is a failure of a feed or its server. Its text has no part of the address.
type Error struct {
	Cause string
	// RetryAfter is the wait that the server asked for, if any.
	RetryAfter time.Duration
	// Gone means that the publisher has withdrawn the feed.
	Gone bool
}

func (e *Error) Error() string { return e.Cause }

// Fetcher fetches feeds, a few at a time from each host, and a few large ones at a time in all.
// It is safe for concurrent use.
type Fetcher struct {
	client *http.Client
	now    func() time.Time
	hosts  hostSlots
	memory memorySlots
}

// NewFetcher returns a fetcher that sends its requests with client, and follows redirects itself.
func NewFetcher(client *http.Client, now func() time.Time) *Fetcher {
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Fetcher{client: &direct, now: now, memory: newMemorySlots()}
}

// Fetch polls a feed within the deadline of ctx. The feed's own failures are an *Error. ErrBusy and
// context.Canceled say nothing about the feed.
func (f *Fetcher) Fetch(ctx context.Context, request Request) (Response, error) {
	return f.newVisit().fetch(ctx, request)
}

// visit is the requests of one fetch. They share cookies, since some sites set one on the way to their feed.
type visit struct {
	fetcher *Fetcher
	client  http.Client
	waited  time.Duration // for slots, which is no fault of the server's
}

func (f *Fetcher) newVisit() *visit {
	v := &visit{fetcher: f, client: *f.client}
	v.client.Jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	return v
}

func (v *visit) fetch(ctx context.Context, request Request) (Response, error) {
	p, err := v.get(ctx, request)
	if err != nil {
		return Response{}, err
	}
	handedOver := false
	defer func() { // so that even a panic leaves other feeds their share of memory
		if !handedOver {
			p.memory.release()
		}
	}()
	response, err := p.read(request, v.fetcher.now())
	handedOver = err == nil
	return response, err
}

const maxRedirects = 10

// get requests an address and follows its redirects.
func (v *visit) get(ctx context.Context, request Request) (page, error) {
	origin, err := outbound.CheckURL(request.URL, true) // the client refuses private addresses as it dials
	if err != nil {
		return page{}, &Error{Cause: err.Error()}
	}
	address := origin
	movedTo := ""
	permanent := true // whether every redirect so far was
	for range maxRedirects + 1 {
		p, err := v.exchange(ctx, newRequest(request, origin, address), request.Patient)
		if err != nil {
			return page{}, err
		}
		if !isRedirect(p.status) {
			if address.String() != origin.String() { // a site may send us round to set a cookie
				p.movedTo = movedTo
			}
			return p, p.failure(request, origin, v.fetcher.now())
		}
		address, err = follow(origin, address, p.header.Get("Location"))
		if err != nil {
			return page{}, &Error{Cause: "the server redirects to something that is not a web address; " +
				"only its publisher can mend that"}
		}
		permanent = permanent && isPermanent(p.status)
		if permanent && mayMove(request, origin, address) {
			movedTo = address.String()
		}
	}
	cause := fmt.Sprintf("the server redirects more than %d times; it may want a sign-in", maxRedirects)
	return page{}, &Error{Cause: cause}
}

const acceptFeeds = "application/rss+xml, application/atom+xml, application/feed+json, " +
	"application/xml;q=0.9, */*;q=0.8"

func newRequest(request Request, origin, address *url.URL) *http.Request {
	header := http.Header{}
	header.Set("User-Agent", cmp.Or(request.UserAgent, outbound.UserAgent))
	header.Set("Accept", acceptFeeds)
	if trusted(origin, address) {
		for name, value := range request.Headers {
			header.Set(name, value)
		}
		header.Del("Accept-Encoding") // a browser's, pasted in, asks for more than we can unpack
	}
	if request.ETag != "" {
		header.Set("If-None-Match", request.ETag)
	}
	if request.LastModified != "" {
		header.Set("If-Modified-Since", request.LastModified)
	}
	return &http.Request{Method: http.MethodGet, URL: address, Header: header}
}

// exchange makes one request, once its host has a free slot.
func (v *visit) exchange(ctx context.Context, request *http.Request, patient bool) (page, error) {
	began := time.Now() // deadlines are on the real clock
	release, err := v.fetcher.hosts.acquire(ctx, hostPort(request.URL), patient)
	if err != nil {
		return page{}, v.explain(ctx, err)
	}
	defer release()
	v.waited += time.Since(began)

	response, err := v.client.Do(request.WithContext(ctx))
	if err != nil {
		return page{}, v.explain(ctx, err)
	}
	defer response.Body.Close()
	p := page{address: request.URL, status: response.StatusCode, header: response.Header}
	if !p.succeeded() {
		return p, nil
	}
	p.memory = &reservation{slots: v.fetcher.memory}
	p.body, err = readBody(ctx, response, p.memory)
	v.waited += p.memory.waited
	if err != nil {
		p.memory.release()
		return page{}, v.explain(ctx, err)
	}
	return p, nil
}

// explain turns the error of a request into one of those that Fetch returns.
func (v *visit) explain(ctx context.Context, err error) error {
	const longWait = 5 * time.Second
	_, refused := domain.RefusalOf(err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case errors.Is(err, ErrBusy), ctx.Err() != nil && v.waited > longWait:
		return ErrBusy
	case refused:
		return &Error{Cause: err.Error()}
	}
	return &Error{Cause: outbound.Cause(err)}
}
