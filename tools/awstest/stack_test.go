//go:build aws

package awstest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"feedme/shared/domain"
	"feedme/shared/host/onlambda"
	"feedme/shared/store/queue"
	sqsqueue "feedme/shared/store/queue/sqs"
	"feedme/shared/store/table/dynamo"
	"feedme/tools/template"
)

// stack is one deployment of the synthesized template, with the parts that AWS plays: the HTTP API
// and the event source mappings. Functions start when they are first invoked.
type stack struct {
	*testing.T
	template  *template.Template
	url       string // of the HTTP API
	endpoint  string // of DynamoDB, SQS and Parameter Store
	gate      *gate
	roles     *roles
	functions map[string]*function
	urls      map[queue.Name]sqsqueue.URLs
	queues    *sqsqueue.Queues
	tableName string
}

func deploy(t *testing.T) *stack {
	s := &stack{T: t, functions: map[string]*function{}}
	s.gate = newGate(s)
	services, front := httptest.NewServer(s.gate), httptest.NewServer(http.HandlerFunc(s.httpAPI))
	t.Cleanup(services.Close)
	t.Cleanup(front.Close)
	s.endpoint, s.url = services.URL, front.URL

	var err error
	s.template, err = template.Read(synthesized, s.url)
	must(t, err)
	must(t, s.template.Create(t.Context(), "http://"+motoAddress, domain.RandomID(8)))
	for _, name := range s.template.OfType("AWS::Lambda::Function") {
		settings, err := s.template.LocalFunction(name, s.endpoint)
		must(t, err)
		bootstrap := filepath.Join("build", runtime.GOARCH, name, "bootstrap")
		s.functions[name] = &function{T: t, name: name, Function: settings, bootstrap: bootstrap}
		if len(settings.Layers) > 0 {
			s.functions[name].layer, err = filepath.Abs("build/layer")
			must(t, err)
		}
	}
	s.roles = s.readRoles()
	api := s.functions["api"].Environment.Variables
	s.urls, s.tableName = onlambda.QueueURLs(func(name string) string { return api[name] }), api["FEEDME_TABLE"]
	s.queues = sqsqueue.New(s.as("test"), s.urls)
	return s
}

func (s *stack) as(caller string) aws.Config { return template.LocalConfig(s.endpoint, caller) }

func (s *stack) table(now func() time.Time) *dynamo.Table {
	return dynamo.New(s.as("test"), s.tableName, now)
}

// httpAPI turns a request into an event of payload format 2.0, and the function's answer back.
func (s *stack) httpAPI(w http.ResponseWriter, r *http.Request) {
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RouteKey: "$default", RawPath: r.URL.Path, RawQueryString: r.URL.RawQuery,
		Headers: map[string]string{"host": r.Host}, Body: base64.StdEncoding.EncodeToString(readAll(r.Body)), IsBase64Encoded: true,
	}
	event.RequestContext.HTTP.Method, event.RequestContext.HTTP.SourceIP = r.Method, "127.0.0.1"
	for name, values := range r.Header {
		if name == "Cookie" {
			event.Cookies = strings.Split(values[0], "; ")
		} else {
			event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
		}
	}
	var out events.APIGatewayV2HTTPResponse
	if err := s.functions["api"].invoke(event, &out); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		s.Error(err)
		return
	}
	for name, value := range out.Headers {
		w.Header().Set(name, value)
	}
	w.Header()["Set-Cookie"] = out.Cookies
	w.WriteHeader(out.StatusCode)
	body := []byte(out.Body)
	if out.IsBase64Encoded {
		body, _ = base64.StdEncoding.DecodeString(out.Body)
	}
	_, _ = bytes.NewReader(body).WriteTo(w) // the caller reports a short answer
}

// received is a message that its function's role has taken from a queue.
type received struct {
	events.SQSMessage
	done, fail func()
}

// receive takes messages as Lambda does. One that fails is due again at once, and not after minutes.
func (s *stack) receive(from queue.Name, most int) (batch []received) {
	ctx, client, url := s.Context(), sqs.NewFromConfig(s.as(string(from))), s.urls[from].Live
	out, err := client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl: &url, MaxNumberOfMessages: int32(most), MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"},
	})
	must(s.T, err)
	for _, m := range out.Messages {
		batch = append(batch, received{
			SQSMessage: events.SQSMessage{
				MessageId: *m.MessageId, ReceiptHandle: *m.ReceiptHandle, Body: *m.Body, Attributes: m.Attributes,
				EventSource: "aws:sqs", EventSourceARN: template.ARN("sqs", path.Base(url)),
			},
			done: func() {
				_, err := client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: &url, ReceiptHandle: m.ReceiptHandle})
				must(s.T, err)
			},
			fail: func() {
				_, err := client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{QueueUrl: &url, ReceiptHandle: m.ReceiptHandle})
				must(s.T, err)
			},
		})
	}
	return batch
}

// drain works the event source mappings until no message is due. SQS may repeat any message, so
// here every batch that succeeds comes a second time.
func (s *stack) drain() {
	for busy := true; busy; {
		busy = false
		for _, id := range s.template.OfType("AWS::Lambda::EventSourceMapping") {
			var mapping struct {
				FunctionName string
				BatchSize    int
			}
			must(s.T, s.template.Properties(id, &mapping))
			batch := s.receive(queue.Name(mapping.FunctionName), mapping.BatchSize)
			if len(batch) == 0 {
				continue
			}
			busy = true
			failed := s.handle(mapping.FunctionName, batch)
			if len(failed) == 0 {
				failed = s.handle(mapping.FunctionName, batch)
			}
			for _, m := range batch {
				if slices.Contains(failed, events.SQSBatchItemFailure{ItemIdentifier: m.MessageId}) {
					m.fail()
				} else {
					m.done()
				}
			}
		}
	}
}

func (s *stack) handle(name string, batch []received) []events.SQSBatchItemFailure {
	var event events.SQSEvent
	for _, m := range batch {
		event.Records = append(event.Records, m.SQSMessage)
	}
	var out events.SQSEventResponse
	must(s.T, s.functions[name].invoke(event, &out))
	return out.BatchItemFailures
}

// tick runs the schedule step on its sample event, and then all the work that follows.
func (s *stack) tick() {
	must(s.T, s.functions["schedule"].invoke(sample(s.T, "schedule"), new(json.RawMessage)))
	s.drain()
}
