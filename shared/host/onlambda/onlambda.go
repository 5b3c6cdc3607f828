// Package onlambda connects the steps to Lambda: settings, events, deadlines and logs.
//
// Each main in functions/ calls Start, and picks one of the handlers for its kind of event: Requests for the
// HTTP API, Worker for a queue, or Ticks for the schedule. wiring.go builds the steps that they run.
package onlambda

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"feedme/shared/filter/meaning"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/queue/sqs"
	"feedme/shared/store/table/dynamo"
)

// Env is what the stack gives a function.
type Env struct {
	AWS     aws.Config
	Table   *dynamo.Table
	Queues  *sqs.Queues
	Log     *slog.Logger
	BaseURL string
	// Stack is the id of the CloudFormation stack. Only the schedule function has it.
	Stack string
	// Meaning is the sentence model, for the functions that have its layer.
	Meaning meaning.Encoder
	// AllowPrivate is for local runs. The stack never sets it, as Lambda's own API is on loopback.
	AllowPrivate bool
}

// Start serves the handler that build returns, until Lambda ends the process. If the function cannot
// start, it logs why and exits, and Lambda tries again with the next event.
func Start[H any](build func(Env) H) {
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	slog.SetDefault(log)
	env, err := load(log)
	if err != nil {
		log.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(build(env))
}

func load(log *slog.Logger) (Env, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 9*time.Second) // Lambda allows 10
	defer cancel()
	name := os.Getenv("FEEDME_TABLE")
	if name == "" {
		return Env{}, errors.New("FEEDME_TABLE is not set")
	}
	cfg, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return Env{}, fmt.Errorf("reading the AWS settings: %w", err)
	}
	env := Env{
		AWS:          cfg,
		Table:        dynamo.New(cfg, name, time.Now),
		Queues:       sqs.New(cfg, QueueURLs(os.Getenv)),
		Log:          log,
		BaseURL:      os.Getenv("FEEDME_BASE_URL"),
		Stack:        os.Getenv("FEEDME_STACK"),
		AllowPrivate: os.Getenv("FEEDME_ALLOW_PRIVATE") == "true",
	}
	env.Meaning, err = openModel(os.Getenv("FEEDME_MEANING"))
	if err != nil {
		return Env{}, fmt.Errorf("opening the sentence model: %w", err)
	}
	return env, store.New(env.Table, time.Now).StampIfNew(ctx)
}

// openModel trusts the layer's file, which make deploy has checked. Reading all of it would slow each start.
func openModel(folder string) (meaning.Encoder, error) {
	if folder == "" || meaning.Setting(folder) == meaning.SettingOff {
		return meaning.None{}, nil
	}
	return meaning.Open(folder)
}

// ModelOfTheWorkers is the encoder of a function that only reports the state of the sentence model. Every stack
// gives the classify and train functions the model, and they do not start without it.
type ModelOfTheWorkers struct{ meaning.None }

// State is always Ready.
func (ModelOfTheWorkers) State() meaning.State { return meaning.Ready }

// QueueURLs reads FEEDME_QUEUE_POLL, FEEDME_QUEUE_POLL_DEAD and their like.
func QueueURLs(getenv func(string) string) map[queue.Name]sqs.URLs {
	urls := map[queue.Name]sqs.URLs{}
	for _, name := range queue.Names {
		variable := "FEEDME_QUEUE_" + strings.ToUpper(string(name))
		urls[name] = sqs.URLs{Live: getenv(variable), Dead: getenv(variable + "_DEAD")}
	}
	return urls
}

// before returns a context that ends this long before the invocation does.
func before(ctx context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-margin))
}
