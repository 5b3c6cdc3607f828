package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"feedme/shared/wire"
)

var httpClient = &http.Client{
	Timeout: 2 * time.Minute,
	// A redirect would turn a POST into a GET, which would then seem to have worked.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

const (
	maxTries = 8
	// retryWindow is under API Gateway's timeout of 30 s. A request that times out gets a 503 too, but it may
	// have been carried out, so it must not be repeated.
	retryWindow = 20 * time.Second
)

// Raw sends a body as it is and returns the answer's. When a gateway in front of FeedMe turns the request away
// as one too many, Raw waits and sends it again.
func (c Client) Raw(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	return backoff.Retry(ctx, func() ([]byte, error) {
		answer, err := c.send(ctx, method, path, body)
		if _, busy := errors.AsType[*busyError](err); err != nil && !busy {
			return nil, backoff.Permanent(err)
		}
		return answer, err
	}, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(retryWindow))
}

// send makes one try.
func (c Client) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	address := strings.TrimRight(c.BaseURL, "/") + path
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("%s is not an address: %w", c.BaseURL, withoutURL(err))
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	if c.As != "" {
		request.Header.Set(wire.ActAsHeader, url.PathEscape(c.As))
	}
	response, err := httpClient.Do(request)
	if err != nil {
		cause := withoutURL(err)
		return nil, fmt.Errorf("cannot reach FeedMe at %s (%w); check that it is running there", c.BaseURL, cause)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("read the answer of %s: %w", c.BaseURL, err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, c.failure(response, answer)
	}
	return answer, nil
}

// withoutURL drops the address from an error of net/http, since its path or query may hold a secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// failure explains an answer that is no success. FeedMe's own are problem documents. Any other comes from
// something in front of it, or in its place.
func (c Client) failure(response *http.Response, answer []byte) error {
	var problem wire.Problem
	fromFeedMe := json.Unmarshal(answer, &problem) == nil && problem.Detail != ""
	status := response.StatusCode
	switch {
	case fromFeedMe:
		return &problem
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		return &busyError{server: c.BaseURL, status: response.Status, retryAfter: response.Header.Get("Retry-After")}
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%s answered %s; try again, and if it keeps failing tell the operator",
			c.BaseURL, response.Status)
	default:
		return fmt.Errorf("%s answered %s; check that this is FeedMe's address", c.BaseURL, response.Status)
	}
}

// busyError is a gateway's 429 or 503.
type busyError struct {
	server, status, retryAfter string
}

func (e *busyError) Error() string {
	return fmt.Sprintf("%s is too busy (%s); try again in a moment", e.server, e.status)
}

// Unwrap tells the backoff library how long the gateway asked us to wait, if it did.
func (e *busyError) Unwrap() error {
	seconds, err := strconv.ParseUint(e.retryAfter, 10, 16)
	if err != nil {
		return nil
	}
	return backoff.RetryAfter(int(seconds))
}
