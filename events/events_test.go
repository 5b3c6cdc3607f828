package events_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	lambdaevents "github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"feedme/events"
	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/host/onlambda"
	"feedme/shared/service/accounts"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// seeded is a deployment on which only the samples are handled, never what a step sends.
type seeded struct{ *hosttest.App }

func seed(t *testing.T) seeded {
	a := hosttest.New(t, func(c *host.Config) { c.OperatorToken = "local-operator-token" })
	a.SetClock(hosttest.Start.AddDate(5, 0, 0)) // the samples must not go stale
	feed := a.Receiver()
	feed.Reply(http.StatusOK, events.Feed)
	for range 2 {
		a.Must(events.Seed(t.Context(), a.App, feed.URL))
	}
	return seeded{a}
}

// replay passes a function's sample to the handler that Lambda would call.
func (s seeded) replay(function string, handler any) []byte {
	sample, err := os.ReadFile(function + ".json")
	s.Must(err)
	answer, err := lambda.NewHandler(handler).Invoke(s.T.Context(), sample)
	s.Must(err)
	return answer
}

func (s seeded) work(from queue.Name) {
	answer := s.replay(string(from), onlambda.Worker(s.Pipeline, slog.Default(), from))
	if string(answer) != `{"batchItemFailures":[]}` {
		s.T.Fatalf("%s answered %s", from, answer)
	}
}

func (s seeded) history() []domain.Item {
	user, err := s.Store.User(s.T.Context(), domain.DefaultTeam, events.UserID)
	s.Must(err)
	page, err := s.Service.History.Search(s.T.Context(), user, wire.HistoryFilter{}, wire.Paging{Limit: 10})
	s.Must(err)
	return page.Items
}

func (s seeded) sent(to queue.Name) bool {
	_, ok := s.Queues.Take(to)
	return ok
}

func TestEachSampleDoesItsStepsWork(t *testing.T) {
	for from, done := range map[queue.Name]func(seeded) bool{
		queue.Poll:     func(s seeded) bool { return s.sent(queue.Classify) },
		queue.Classify: func(s seeded) bool { return len(s.history()) == 2 },
		queue.Deliver:  func(s seeded) bool { return s.history()[0].Outcome() == "Delivered" },
		queue.Train:    func(s seeded) bool { return s.history()[0].Rating == domain.Up },
	} {
		s := seed(t)
		if done(s) {
			t.Errorf("%s has nothing to do", from)
		}
		s.work(from)
		if !done(s) {
			t.Errorf("after %s the history is %+v", from, s.history())
		}
	}

	s := seed(t)
	s.replay("schedule", onlambda.Ticks(s.Pipeline.Schedule))
	if !s.sent(queue.Poll) {
		t.Error("schedule sent no poll")
	}
	var answer lambdaevents.APIGatewayV2HTTPResponse
	s.Must(json.Unmarshal(s.replay("api", onlambda.Requests(s.Handler)), &answer))
	if answer.StatusCode != http.StatusCreated || !strings.Contains(answer.Body, s.URL+accounts.SignInPath) {
		t.Errorf("api answered %+v", answer)
	}
}
