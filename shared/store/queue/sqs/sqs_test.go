package sqs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/aws"

	"feedme/shared/store/queue"
	"feedme/shared/store/queue/sqs"
)

// These tests script the faults that SQS has and its emulators lack. The conformance suite runs in
// make test-aws.

const lost = "lost"

func failed(id int) string {
	return fmt.Sprintf(`{"Failed":[{"Id":"%d","Code":"InternalError","SenderFault":false}]}`, id)
}

// script is an HTTP client that gives its replies in turn, and then repeats the last.
type script struct {
	replies []string
	// calls has each request's action and message bodies.
	calls    []string
	dedupIDs []string
	groups   []string
}

func (s *script) Do(r *http.Request) (*http.Response, error) {
	var in struct {
		Entries []struct{ MessageBody, MessageDeduplicationID, MessageGroupID string }
	}
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return nil, err
	}
	call := strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS.")
	for _, e := range in.Entries {
		call += " " + e.MessageBody
		s.dedupIDs = append(s.dedupIDs, e.MessageDeduplicationID)
		s.groups = append(s.groups, e.MessageGroupID)
	}
	reply := s.replies[min(len(s.calls), len(s.replies)-1)]
	s.calls = append(s.calls, strings.TrimPrefix(call, "SendMessageBatch "))
	if reply == lost {
		return nil, io.EOF
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(reply)), ContentLength: -1}, nil
}

func run(t *testing.T, replies []string, test func(*testing.T, *sqs.Queues, *script)) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{replies: replies}
		config := aws.Config{Region: "us-east-1", BaseEndpoint: aws.String("http://127.0.0.1"), HTTPClient: s}
		test(t, sqs.New(config, map[queue.Name]sqs.URLs{queue.Poll: {Live: "poll", Dead: "dead"}, queue.Train: {Live: "train"}}), s)
	})
}

func messages(bodies ...string) (all []queue.Message) {
	for _, body := range bodies {
		all = append(all, queue.Message{Body: []byte(body), Group: "g"})
	}
	return all
}

func TestSendUnderFaults(t *testing.T) {
	for _, c := range []struct {
		name    string
		to      queue.Name
		replies []string
		calls   string
		fails   bool
	}{
		{"only what failed is sent again", queue.Poll, []string{failed(1), "{}"}, "1 2 3|2", false},
		{"a lasting failure is an error", queue.Poll, []string{failed(2)}, "1 2 3|3|3|3|3", true},
		{"a lost reply is retried", queue.Poll, []string{lost, "{}"}, "1 2 3|1 2 3", false},
		{"a failure does not reorder a group", queue.Train, []string{"{}", failed(1), "{}"}, "1|2|2|3", false},
		{"a queue with no URL", queue.Deliver, []string{"{}"}, "", true},
	} {
		run(t, c.replies, func(t *testing.T, q *sqs.Queues, s *script) {
			err := q.Send(t.Context(), c.to, messages("1", "2", "3")...)
			if got := strings.Join(s.calls, "|"); got != c.calls || (err != nil) != c.fails {
				t.Errorf("%s: sent %q (%v), want %q", c.name, got, err, c.calls)
			}
		})
	}
}

func TestOnlyRetriesShareADeduplicationID(t *testing.T) {
	run(t, []string{lost, "{}"}, func(t *testing.T, q *sqs.Queues, s *script) {
		err := q.Send(t.Context(), queue.Train, messages("1", "1")...)
		if ids := s.dedupIDs; err != nil || len(ids) != 3 || ids[0] != ids[1] || ids[1] == ids[2] {
			t.Errorf("got ids %v (%v)", ids, err)
		}
	})
}

func TestATeamAndItsUrgentAndSlowWorkAreTenantsOfAFairQueue(t *testing.T) {
	run(t, []string{"{}"}, func(t *testing.T, q *sqs.Queues, s *script) {
		sent := messages("1", "2", "3", "4")
		sent[1].Urgent = true
		sent[3].Slow = true
		sent[2].Group = ""
		err := q.Send(t.Context(), queue.Poll, sent...)
		if got := strings.Join(s.groups, "|"); err != nil || got != "g|g/urgent||g/slow" {
			t.Errorf("the groups are %q (%v)", got, err)
		}
	})
}

func TestCharactersThatSQSRefusesAreEscaped(t *testing.T) {
	run(t, []string{"{}"}, func(t *testing.T, q *sqs.Queues, s *script) {
		err := q.Send(t.Context(), queue.Poll, messages("\"\ufffe\uffff\x01\xff😀\"\n")...)
		if want := `"\ufffe\uffff\u0001` + "\ufffd😀\"\n"; err != nil || s.calls[0] != want {
			t.Errorf("sent %q (%v), want %q", s.calls, err, want)
		}
	})
}

func TestADeadLetterStaysUntilItIsSent(t *testing.T) {
	run(t, []string{`{"Messages":[{"Body":"1","ReceiptHandle":"r"}]}`, failed(0)}, func(t *testing.T, q *sqs.Queues, s *script) {
		moved, err := q.Resend(t.Context(), queue.Poll)
		if calls := strings.Join(s.calls, "|"); moved != 0 || err == nil || calls != "ReceiveMessage|1|1|1|1|1" {
			t.Errorf("moved %d (%v) by %s", moved, err, calls)
		}
	})
}
