// Package greader is a client of the Google Reader API, as Miniflux and FreshRSS speak it.
//
// [Find] tells from any address of a reader where its API is, and [SignIn] returns a [Client]. A client lists feeds
// and the ids of entries, fetches entries as alerts, and marks them read or unread. It can do nothing else, so it
// can delete nothing. Every failure of the reader is an [*Error], whose text is fit to show to the reader's user.
package greader

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

const (
	// RequestTimeout is the longest that a request to a reader may take.
	RequestTimeout = 30 * time.Second
	maxAnswerBytes = 8 << 20

	apiPath = "/reader/api/0/"
)

// Client is a user who is signed in to their reader. It is for one goroutine.
type Client struct {
	http    *http.Client
	reader  domain.Reader
	auth    string
	csrfKey string // the API's "T" parameter, which is fetched before the first POST
}

// SignIn exchanges the reader's username and API password for a client.
func SignIn(ctx context.Context, httpClient *http.Client, reader domain.Reader) (*Client, error) {
	c := &Client{http: httpClient, reader: reader}
	form := url.Values{"Email": {reader.Username}, "Passwd": {reader.Password}}
	answer, err := c.send(ctx, http.MethodPost, "/accounts/ClientLogin", form)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(answer)) {
		if auth, found := strings.CutPrefix(line, "Auth="); found {
			c.auth = strings.TrimSpace(auth)
			return c, nil
		}
	}
	return nil, errNotAPI
}

func (c *Client) get(ctx context.Context, path string, query url.Values, into any) error {
	query.Set("output", "json")
	answer, err := c.send(ctx, http.MethodGet, apiPath+path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	return decode(answer, into)
}

func decode(answer []byte, into any) error {
	if json.Unmarshal(answer, into) != nil {
		return errNotAPI
	}
	return nil
}

// post sends a form about some entries.
func (c *Client) post(ctx context.Context, path string, form url.Values, ids []domain.EntryID) ([]byte, error) {
	if c.csrfKey == "" {
		key, err := c.send(ctx, http.MethodGet, apiPath+"token", nil)
		if err != nil {
			return nil, err
		}
		c.csrfKey = strings.TrimSpace(string(key))
	}
	form.Set("T", c.csrfKey)
	for _, id := range ids {
		form.Add("i", formatID(id))
	}
	return c.send(ctx, http.MethodPost, apiPath+path, form)
}

// send makes one request, and returns the body of a successful answer.
func (c *Client) send(ctx context.Context, method, path string, form url.Values) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	request, err := newRequest(limited, method, c.reader.Address+path, form)
	if err != nil {
		return nil, err
	}
	if c.auth != "" {
		request.Header.Set("Authorization", "GoogleLogin auth="+c.auth)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, unanswered(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, c.refusal(response)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return nil, unanswered(err)
	}
	if len(answer) > maxAnswerBytes {
		return nil, errTooLarge
	}
	return answer, nil
}

func newRequest(ctx context.Context, method, address string, form url.Values) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, errors.New("the reader's address is not a valid URL") // err would quote it
	}
	request.Header.Set("User-Agent", outbound.UserAgent)
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return request, nil
}
