package notify

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// maxAnswerBytes is as much as is read of an answer. Reading all of it frees the connection for reuse.
const maxAnswerBytes = 64 << 10

var errBadURL = errors.New("the destination's address is not valid")

// request is a JSON POST.
type request struct {
	url    string
	header http.Header
	body   []byte
	// signer, if set, adds a signature, which says when the request was sent.
	signer *signer
	// disguised is set if the body has a secret in a form that scrub would not find in the answer.
	disguised bool
}

// request makes the request that carries a message.
func (k Kind) request(to domain.Destination, m Message) (request, error) {
	if k.compose != nil {
		return k.compose(to, m)
	}
	body, _ := k.render(to, k.fit(to, tidy(m))) // if it still does not fit, the service will say so
	if k.endpoint == nil {
		return request{url: to.URL, body: body}, nil // byte for byte, since Teams signs its query
	}
	address, err := url.Parse(to.URL)
	if err != nil {
		return request{}, errBadURL
	}
	k.endpoint(address)
	return request{url: address.String(), body: body}, nil
}

func (s *Sender) preparePost(kind Kind, to domain.Destination, m Message) Try {
	post, err := kind.request(to, m)
	if err != nil {
		result := failure(scrub(err.Error(), secretsOf(to)))
		result.Refused = true
		return endingIn(result)
	}
	return func(ctx context.Context) Result {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		return s.do(ctx, kind, to, post)
	}
}

// do makes a request to a destination, and judges the answer.
func (s *Sender) do(ctx context.Context, kind Kind, to domain.Destination, post request) Result {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, post.url, bytes.NewReader(post.body))
	if err != nil {
		return failure(errBadURL.Error())
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", outbound.UserAgent)
	maps.Copy(req.Header, post.header)
	if post.signer != nil {
		post.signer.sign(req.Header, post.body, s.now())
	}

	resp, err := s.client.Do(req)
	if err != nil {
		return failure(scrub(outbound.Cause(err), secretsOf(to)))
	}
	defer resp.Body.Close()
	var body []byte
	if resp.Body != http.NoBody {
		body, _ = io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes)) // the status decides, even if the body breaks off
	}
	if post.disguised {
		body = []byte(withheldAnswer)
	}

	result := kind.judge(to, resp.StatusCode, string(body))
	if !result.OK {
		result.RetryAfter = max(result.RetryAfter, outbound.RetryAfter(resp.Header, s.now()))
	}
	return result
}
