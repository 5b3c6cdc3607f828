package greader

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// Error is a failure of a reader, or of the way to it. Its text has no password and no part of an answer.
type Error struct {
	Cause string
	// Refused is set if the reader is known not to have acted on the request.
	Refused bool
}

func (e *Error) Error() string { return e.Cause }

var (
	errNotAPI = &Error{Cause: "the answer is not that of the Google Reader API; " +
		"a sign-in page or a proxy in front of the reader may be answering for it"}
	errTooLarge = &Error{Cause: fmt.Sprintf("the answer is larger than the limit of %d MiB", maxAnswerBytes>>20)}
	// errNoEntries is how older releases of Miniflux answer if they have none of the entries that were asked for.
	errNoEntries = &Error{Cause: "the reader has none of those entries"}
)

// passwordPlace says where each reader's API password is set.
var passwordPlace = map[domain.ReaderProduct]string{
	domain.Miniflux: "in Miniflux, open Settings > Integrations > Google Reader, tick “Activate Google Reader API”, " +
		"and use the username and password that you set there, not those that you sign in with",
	domain.FreshRSS: "in FreshRSS, open Settings > Profile > API management, set an API password, " +
		"and use that with your usual username",
}

const freshRSSIsOff = "FreshRSS is down, or its API is off; " +
	"its administrator can tick “Allow API access” under Settings > Administration > Authentication"

// unanswered is the error for a request that got no complete answer.
func unanswered(err error) *Error {
	op, isNetwork := errors.AsType[*net.OpError](err)
	return &Error{Cause: outbound.Cause(err), Refused: isNetwork && op.Op == "dial"}
}

// refusal is the error for an answer with any status but 200.
func (c *Client) refusal(response *http.Response) *Error {
	if strings.Contains(openingOf(response), "no items returned from the database") {
		return errNoEntries
	}
	status := response.StatusCode
	product := c.reader.Product
	// A proxy that gave up waiting cannot know what the reader went on to do.
	failure := &Error{Refused: status != http.StatusBadGateway && status != http.StatusGatewayTimeout}
	switch {
	case c.auth == "" && (status == http.StatusUnauthorized || status == http.StatusBadRequest):
		failure.Cause = fmt.Sprintf("%s refused the username or the API password; %s", product, passwordPlace[product])
	case status == http.StatusUnauthorized:
		failure.Cause = fmt.Sprintf("%s took the password, but then refused a request; "+
			"have the web server in front of it pass on the Authorization header", product)
	case status == http.StatusServiceUnavailable && product == domain.FreshRSS:
		failure.Cause = freshRSSIsOff
	default:
		failure.Cause = fmt.Sprintf("%s answered %d %s", product, status, http.StatusText(status))
	}
	return failure
}

// openingOf returns the start of an answer's body, or as much of that as can be read.
func openingOf(response *http.Response) string {
	opening, _ := io.ReadAll(io.LimitReader(response.Body, 100))
	return string(opening)
}
