package onlambda

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"feedme/shared/pipeline/outbox"
	"feedme/shared/store/queue"
)

var quiet = slog.New(slog.DiscardHandler)

// batch takes messages spelled "id body" or "id body group" or "id body group fifo".
func batch(messages ...string) (event events.SQSEvent) {
	for _, m := range messages {
		f := append(strings.Fields(m), "", "")
		event.Records = append(event.Records, events.SQSMessage{
			MessageId:      f[0],
			Body:           f[1],
			Attributes:     map[string]string{"MessageGroupId": f[2]},
			EventSourceARN: "arn:aws:sqs:us-east-1:1:queue." + f[3],
		})
	}
	return event
}

func step(ctx context.Context, body []byte) error {
	switch string(body) {
	case "fail":
		return errors.New("failed")
	case "panic":
		panic("broken")
	case "slow":
		time.Sleep(10 * time.Second)
	case "endless":
		<-ctx.Done()
		return ctx.Err()
	case "sending":
		<-ctx.Done()
		time.Sleep(outbox.Grace)
	case "deaf":
		time.Sleep(time.Hour)
	}
	return nil
}

func TestBatches(t *testing.T) {
	for _, c := range []struct {
		name   string
		event  events.SQSEvent
		failed string
		took   time.Duration
	}{
		{"messages run at once", batch("a slow", "b slow", "c ok"), "", 10 * time.Second},
		{"a failure is its own", batch("a fail", "b ok", "c panic"), "ac", 0},
		{"so do a team's on a fair queue", batch("a slow g", "b slow g"), "", 10 * time.Second},
		{"a group runs in turn", batch("a slow g fifo", "b slow g fifo", "c slow h fifo"), "", 20 * time.Second},
		{"a failure holds up only its group", batch("a ok g fifo", "b fail g fifo", "c ok h fifo", "d ok g fifo"), "bd", 0},
		{"steps are stopped before the deadline", batch("a endless", "b ok"), "a", time.Minute - windDown},
		{"a delivery has all of its grace", batch("a sending"), "", time.Minute - windDown + outbox.Grace},
		{"a step that will not stop is left behind", batch("a deaf", "b ok"), "a", time.Minute - lastCall},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			start, failed := time.Now(), ""
			response, err := Batches(quiet, step)(ctx, c.event)
			for _, f := range response.BatchItemFailures {
				failed += f.ItemIdentifier
			}
			if took := time.Since(start); err != nil || failed != c.failed || took != c.took {
				t.Errorf("%s: %q failed after %v (%v), want %q after %v", c.name, failed, took, err, c.failed, c.took)
			}
			time.Sleep(time.Hour)
		})
	}
}

func get(t *testing.T, h http.Handler, method, path string) events.APIGatewayV2HTTPResponse {
	t.Helper()
	event := events.APIGatewayV2HTTPRequest{RawPath: path}
	event.RequestContext.HTTP.Method = method
	out, err := Requests(h)(t.Context(), event)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRequestsCarryFormsCookiesAndBinaryBodies(t *testing.T) {
	event := events.APIGatewayV2HTTPRequest{
		RawPath: "/100%25 é?", RawQueryString: "q=1%2C2&q=3", Cookies: []string{"a=1", "b=2"},
		Headers: map[string]string{"host": "feedme.example", "content-type": "application/x-www-form-urlencoded", "ce-subject": "disk, again"},
		Body:    "bmFtZT0lQzMlQTk=", IsBase64Encoded: true,
	}
	event.RequestContext.HTTP.Method, event.RequestContext.HTTP.SourceIP = http.MethodPost, "2001:db8::1"
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{id}", func(w http.ResponseWriter, r *http.Request) {
		got := fmt.Sprintln(r.Host, r.RemoteAddr, r.PathValue("id"), r.URL.Query(), r.Cookies(), r.PostFormValue("name"), r.Header.Get("Ce-Subject"))
		if want := "feedme.example [2001:db8::1]:0 100%25 é? map[q:[1,2 3]] [a=1 b=2] é disk, again\n"; got != want {
			t.Errorf("got  %swant %s", got, want)
		}
		http.SetCookie(w, &http.Cookie{Name: "c", Value: "3"})
		http.SetCookie(w, &http.Cookie{Name: "d", Value: "4"})
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, "\x89PNG\r\n\x1a\n")
	})
	got, err := Requests(mux)(t.Context(), event)
	want := events.APIGatewayV2HTTPResponse{
		StatusCode: 201, Headers: map[string]string{"Content-Type": "image/png"}, Cookies: []string{"c=3", "d=4"},
		Body: "iVBORw0KGgo=", IsBase64Encoded: true,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v (%v)\nwant %+v", got, err, want)
	}
}

func TestRequestsAtTheEdges(t *testing.T) {
	silent := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	if got := get(t, silent, http.MethodGet, "/"); got.StatusCode != http.StatusOK {
		t.Errorf("a silent handler gave %d", got.StatusCode)
	}
	if got := get(t, silent, http.MethodGet, "/100%"); got.StatusCode != http.StatusOK {
		t.Errorf("a path with a percent sign gave %d", got.StatusCode)
	}
	if got := get(t, http.NotFoundHandler(), http.MethodHead, "/"); got.StatusCode != http.StatusNotFound || got.Body != "" {
		t.Errorf("HEAD gave %+v", got)
	}
}

func TestWorkGoesOnWhateverBecomesOfTheSecrets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stored string
		read := func(context.Context) (Secrets, error) {
			if stored == "unreadable" {
				return nil, errors.New("throttled")
			}
			return Secrets{OperatorToken: stored}, nil
		}
		handler := refreshing(quiet, read, func(secrets Secrets) Handler[int, string] {
			return func(context.Context, int) (string, error) { return secrets[OperatorToken], nil }
		})
		for _, c := range []struct{ stored, want string }{
			{"unreadable", ""}, {"a", "a"}, {"b", "a"}, {"b", "b"}, {"unreadable", "b"}, {"unreadable", "b"}, {"c", "c"},
		} {
			stored = c.stored
			if got, err := handler(t.Context(), 0); got != c.want || err != nil {
				t.Errorf("with %q stored, served under %q (%v), want %q", c.stored, got, err, c.want)
			}
			time.Sleep(SecretLifetime * 2 / 3)
		}
	})
}

type withDeadLetters struct{ queue.Queues }

func (withDeadLetters) Depths(context.Context) ([]queue.Depth, error) {
	return []queue.Depth{{Queue: queue.Poll, Waiting: 9}, {Queue: queue.Train, Dead: 2}}, nil
}

func TestDeadLettersAreLoggedEvenWhileTheScheduleFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		broken := errors.New("broken")
		tick := Ticks(func(context.Context) error { return broken }, WatchDeadLetters(slog.New(slog.NewTextHandler(&log, nil)), withDeadLetters{}))
		for range 60 {
			if err := tick(t.Context()); !errors.Is(err, broken) {
				t.Fatalf("got %v", err)
			}
			time.Sleep(time.Minute)
		}
		if got := log.String(); strings.Count(got, "\n") != 4 || strings.Count(got, "queue=train count=2") != 4 {
			t.Errorf("an hour's log is %s", got)
		}
	})
}
