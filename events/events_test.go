// Package events_test replays each function's sample event through the handler that Lambda would call.
package events_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/host/onlambda"
	"feedme/shared/service"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// The samples are the only messages here: what a step sends is taken and checked, and never handled.
func TestTheSamplesCarryAnAlertThrough(t *testing.T) {
	a := hosttest.New(t, func(c *host.Config) { c.OperatorToken = "local-operator-token" })
	ada, feed := a.User("admin"), a.Receiver()
	destination, hook := ada.Destination(domain.Webhook)
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><title>News</title></channel></rss>`)
	source := ada.Subscribe(wire.NewSubscription{URL: feed.URL}).Source
	a.Drain()
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><title>News</title><item><guid>1</guid><title>Launch</title></item></channel></rss>`)

	alert := ""
	replay := func(function string, handler any) []byte {
		sample, err := os.ReadFile(function + ".json")
		a.Must(err)
		event := strings.NewReplacer("SOURCE_ID", source, "USER_ID", ada.ID, "DESTINATION_ID", destination.ID, "ALERT_ID", alert).Replace(string(sample))
		answer, err := lambda.NewHandler(handler).Invoke(t.Context(), []byte(event))
		a.Must(err)
		return answer
	}
	work := func(from queue.Name) {
		if answer := string(replay(string(from), onlambda.Worker(a.Pipeline, slog.Default(), from))); answer != `{"batchItemFailures":[]}` {
			t.Fatalf("%s answered %s", from, answer)
		}
	}
	sent := func(to queue.Name) (job domain.Job) {
		message, ok := a.Queues.Take(to)
		if !ok {
			t.Fatalf("nothing was sent to %s", to)
		}
		a.Must(json.Unmarshal(message.Body, &job))
		return job
	}

	replay("schedule", onlambda.Ticks(a.Pipeline.Schedule))
	sent(queue.Poll)
	work(queue.Poll)
	alert = sent(queue.Classify).Batch.Alerts[0]
	work(queue.Classify)
	sent(queue.Deliver)
	work(queue.Deliver)
	if got := hook.Delivered(); len(got) != 1 || got[0].Title != "Launch" {
		t.Fatalf("the webhook got %+v", got)
	}
	if work(queue.Train); ada.Latest().Rating != domain.Up {
		t.Error("the queued rating was not recorded")
	}

	var answer events.APIGatewayV2HTTPResponse
	a.Must(json.Unmarshal(replay("api", onlambda.Requests(a.Handler)), &answer))
	if answer.StatusCode != http.StatusCreated || !strings.Contains(answer.Body, a.URL+service.SignInPath) {
		t.Errorf("api answered %+v", answer)
	}
}
