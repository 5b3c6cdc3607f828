// Package client calls the HTTP API. Requests and answers are the types of package wire.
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
	"strings"
	"time"

	"feedme/shared/wire"
)

// Client is one token's view of one deployment.
type Client struct {
	BaseURL string
	Token   string
	// As, if set, names a shared channel to act for.
	As string
}

var httpClient = &http.Client{
	Timeout: 2 * time.Minute,
	// A redirect would turn a POST into a GET, which would then seem to have worked.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Raw sends a body as it is and returns the answer's. The server's refusals come back as domain refusals.
func (c Client) Raw(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.BaseURL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	if c.As != "" {
		request.Header.Set(wire.ActAsHeader, url.PathEscape(c.As))
	}
	response, err := httpClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach FeedMe at %s (%w); check that it is running there", c.BaseURL, failure.Err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return answer, err
	}
	var problem wire.Problem
	switch {
	case json.Unmarshal(answer, &problem) != nil || problem.Detail == "":
		return nil, fmt.Errorf("%s answered %s; check that this is FeedMe's address", c.BaseURL, response.Status)
	case problem.Code == "":
		return nil, &problem
	}
	return nil, problem.Code.Errorf("%s", problem.Detail)
}

// None is the answer of a call that has none.
type None struct{}

// Call sends in as JSON, unless it is nil or bytes already, and decodes the answer.
func Call[Out any](ctx context.Context, c Client, method, path string, in any) (out Out, err error) {
	body, encoded := in.([]byte)
	if in != nil && !encoded {
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	answer, err := c.Raw(ctx, method, path, body)
	if err == nil && len(answer) > 0 && json.Unmarshal(answer, &out) != nil {
		err = fmt.Errorf("%s did not answer as FeedMe does; check the address", c.BaseURL)
	}
	return out, err
}

// List follows a list's pages until it has most items, or to its end if most is zero. Path may have a query.
func List[T any](ctx context.Context, c Client, path string, most int) ([]T, error) {
	return ListCounting[T](ctx, c, path, most, func(int) {})
}

// ListCounting is List that tells after each page how many items it has.
func ListCounting[T any](ctx context.Context, c Client, path string, most int, tell func(int)) ([]T, error) {
	all, limit, joint := []T{}, 200, "?"
	if strings.Contains(path, "?") {
		joint = "&"
	}
	for cursor := ""; ; {
		if most > 0 {
			limit = min(limit, most-len(all))
		}
		page, err := Call[wire.Page[T]](ctx, c, http.MethodGet, fmt.Sprintf("%s%slimit=%d&cursor=%s", path, joint, limit, url.QueryEscape(cursor)), nil)
		all, cursor = append(all, page.Items...), page.Next
		if tell(len(all)); err != nil || cursor == "" || most > 0 && len(all) >= most {
			return all, err
		}
	}
}
