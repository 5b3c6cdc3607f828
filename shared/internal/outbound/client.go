// Package outbound makes the HTTP requests that users cause, to feeds and destinations. It keeps
// them to public addresses, and keeps those addresses, which are often credentials, out of errors.
package outbound

import (
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// UserAgent names FeedMe to publishers and receivers.
const UserAgent = "FeedMe/1.0 (feed reader and alert filter)"

var guard = ssrf.New(ssrf.WithAnyPort())

// NewClient returns a client that dials public addresses only, unless allowPrivate is set.
// It follows no redirect and has no time limit: the request's context sets one.
func NewClient(allowPrivate bool) *http.Client {
	dialer := &net.Dialer{Control: control(allowPrivate)}
	return &http.Client{
		// There is no proxy, because the guard would then see the proxy's address and not the target's.
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			ForceAttemptHTTP2:      true,
			TLSHandshakeTimeout:    15 * time.Second,
			MaxIdleConns:           1024,
			MaxIdleConnsPerHost:    256,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: 256 << 10,
			// A silent HTTP/2 connection would otherwise swallow every later request to its host.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 20 * time.Second},
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// control vets the resolved address of each connection, so no DNS answer or redirect gets around it.
func control(allowPrivate bool) func(network, address string, conn syscall.RawConn) error {
	if allowPrivate {
		return nil
	}
	return guard.Safe
}

// maxRetryAfter keeps a mistaken header from silencing a feed or a destination for good.
const maxRetryAfter = 24 * time.Hour

// RetryAfter returns the wait that a response asks for, at most a day, or zero if it asks for none.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if until, err := http.ParseTime(value); err == nil {
		return min(max(until.Sub(now), 0), maxRetryAfter)
	}
	return 0
}
