package notify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/internal/text"
)

const (
	sendTimeout = 15 * time.Second
	// maxAnswerBytes is as much as is read of an answer. Reading all of it frees the connection for reuse.
	maxAnswerBytes = 64 << 10
	answerLength   = 200
)

// Result is the outcome of one try. If it is not OK, Dead or Refused, a later try may succeed.
type Result struct {
	OK bool
	// Status is zero if there was no answer.
	Status int
	// Answer is the service's answer or the cause of there being none: one short line, without secrets.
	Answer string
	// Problem says in plain words what went wrong, with the status code and the answer. It is empty if OK.
	Problem string
	// RetryAfter is how long the service asked to be left alone.
	RetryAfter time.Duration
	// Dead means that the service said outright that the destination is gone or revoked. A bare 404 or 400
	// does not: proxies and databases in trouble answer so too.
	Dead bool
	// Refused means that the service blamed this message. Others, or its Plain form, may be accepted.
	Refused bool
}

// Sender sends messages. It is safe for concurrent use.
type Sender struct {
	client http.Client
	now    func() time.Time
}

// NewSender returns a Sender that uses client's transport. It follows no redirect, which would
// turn the POST into a GET or hand the message to another host.
func NewSender(client *http.Client, now func() time.Time) *Sender {
	s := &Sender{client: *client, now: now}
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s
}

// Send tries once, for at most 15 seconds.
func (s *Sender) Send(ctx context.Context, d domain.Destination, m Message) Result {
	result := s.post(ctx, d, m)
	if !result.OK {
		result.Problem = result.Answer
	}
	if !result.OK && result.Status != 0 {
		result.Problem = fmt.Sprintf("the service answered %d: %s", result.Status, result.Answer)
	}
	return result
}

func (s *Sender) post(ctx context.Context, d domain.Destination, m Message) Result {
	service, ok := services[d.Kind]
	if !ok {
		return Result{Dead: true, Answer: "messages cannot be sent to a destination of kind " + string(d.Kind)}
	}
	post, err := service.compose(d, m, s.now())
	if err != nil {
		return Result{Dead: true, Answer: scrub(err.Error(), d)}
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, post.url, bytes.NewReader(post.body))
	if err != nil {
		return Result{Dead: true, Answer: errBadURL.Error()}
	}
	maps.Copy(req.Header, post.header)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", outbound.UserAgent)
	resp, err := s.client.Do(req)
	if err != nil {
		return Result{Answer: scrub(outbound.Cause(err), d)}
	}
	defer resp.Body.Close()
	raw, _ := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes)) // the status decides, even if the body breaks off
	body := string(raw)

	result := Result{OK: resp.StatusCode/100 == 2}
	if !result.OK {
		result = service.judge(resp.StatusCode, body)
		result.RetryAfter = max(result.RetryAfter, outbound.RetryAfter(resp.Header, s.now()))
	}
	if resp.StatusCode/100 == 3 {
		body = "the url redirects, and redirects are not followed: give the final address"
	}
	result.Status, result.Answer = resp.StatusCode, cmp.Or(scrub(body, d), http.StatusText(resp.StatusCode))
	return result
}

// scrub makes an answer one short line without d's secrets, which error pages often echo.
func scrub(answer string, d domain.Destination) string {
	// Nothing shorter is hidden: it could not be a secret, and may well be a word of the answer.
	const shortest = 6
	if answer = text.Line(answer); len(answer) < shortest {
		return answer
	}
	secrets := []string{strings.TrimPrefix(d.Secret, secretPrefix)}
	if u, err := url.Parse(d.URL); err == nil {
		password, _ := u.User.Password()
		query, _ := url.QueryUnescape(u.RawQuery)
		secrets = append(secrets, password, u.User.Username(), u.Path)
		// Piece by piece, since an echo may escape the separators differently.
		secrets = append(secrets, strings.FieldsFunc(u.Path+"/"+u.EscapedPath()+"/"+u.RawQuery+"/"+query,
			func(r rune) bool { return strings.ContainsRune("/&=:+ ", r) })...)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortest {
			answer = strings.ReplaceAll(answer, secret, "[hidden]")
		}
	}
	return text.Shorten(answer, answerLength)
}
