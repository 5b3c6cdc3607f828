package notify

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
)

// Result is the outcome of one try. If it is not OK, Dead or Refused, a later try may succeed.
type Result struct {
	OK bool
	// Status is the HTTP status or SMTP code, and zero if there was no answer.
	Status int
	// Answer is the service's answer or the cause of there being none: one short line, without secrets.
	Answer string
	// Problem says in plain words what went wrong, with the status and the answer. It is empty if OK.
	Problem string
	// RetryAfter is how long the service asked to be left alone.
	RetryAfter time.Duration
	// Dead means that the service said outright that the destination is gone or revoked. A bare 404 or 400
	// does not: proxies and databases in trouble answer so too.
	Dead bool
	// Refused means that the service blamed this message. Others, or its Plain form, may be accepted.
	Refused bool
}

// failure is the result of a try that got no answer.
func failure(cause string) Result { return Result{Answer: cause, Problem: cause} }

// judge says what an HTTP answer means.
func (k Kind) judge(to domain.Destination, status int, body string) Result {
	result := Result{OK: status/100 == 2, Status: status, Answer: http.StatusText(status)}
	// A proxy's error page is HTML, whose first 200 characters say nothing.
	if answer := strings.TrimSpace(body); answer != "" && !strings.HasPrefix(answer, "<") {
		result.Answer = scrub(answer, secretsOf(to))
	}
	if result.OK {
		return result
	}
	result.Problem = fmt.Sprintf("%s (%d: %s)", explain(status).what, status, result.Answer)

	switch {
	case status == http.StatusTooManyRequests && k.retryAfter != nil:
		result.RetryAfter = k.retryAfter(body)
	case status == http.StatusGone, status/100 == 4 && k.saysGone(body):
		result.Dead = true
		result.Problem = fmt.Sprintf("%s (%d: %s)", explain(http.StatusGone).what, status, result.Answer)
	case blamesMessage(status):
		// A webhook has no plainer form, and a program that is being deployed or mended can answer anything.
		result.Refused = k.Name != domain.Webhook
	}
	return result
}

func (k Kind) saysGone(body string) bool {
	body = strings.ToLower(body)
	return slices.ContainsFunc(k.goneSigns, func(sign string) bool { return strings.Contains(body, sign) })
}

func blamesMessage(status int) bool {
	return status == http.StatusBadRequest ||
		status == http.StatusRequestEntityTooLarge ||
		status == http.StatusUnprocessableEntity
}

// explanation puts a failure in plain words.
type explanation struct {
	what   string
	advice string
}

func explain(status int) explanation {
	switch {
	case status == 0:
		return explanation{"there was no answer", "Check that the service is running and that the address is right."}
	case status/100 == 3:
		return explanation{"the address redirects, and redirects are not followed", "Give the final address."}
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return explanation{"the service does not accept the credentials", "They may have been revoked. Give new ones."}
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return explanation{"nothing takes messages at this address", "If this lasts, give a new address."}
	case status == http.StatusGone:
		return explanation{"the service says that this destination is gone or unusable", "Give a new address."}
	case status == http.StatusTooManyRequests:
		return explanation{"the service asks for fewer messages", "If this lasts, lower the daily cap or use a digest."}
	case status/100 == 4:
		return explanation{"the service refused the message", "If it refuses a test too, give a new address."}
	}
	return explanation{"the service has a fault of its own", "This usually passes by itself."}
}

// Advice says what to do about a destination whose last try failed with a status, which is zero if there
// was no answer.
func Advice(kind domain.DestinationKind, status int) string {
	switch {
	case kind == domain.Email:
		return mailAdvice(status)
	case kind == domain.Custom && blamesMessage(status):
		return "Compare the body with what the service's documentation asks for."
	}
	return explain(status).advice
}

// seconds converts a wait that a service asks for in its body, up to a day.
func seconds(n float64) time.Duration {
	const day = 24 * 60 * 60
	return time.Duration(min(max(n, 0), day) * float64(time.Second))
}
