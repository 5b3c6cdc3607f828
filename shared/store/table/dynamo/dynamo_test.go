package dynamo_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"feedme/shared/store/table"
	"feedme/shared/store/table/dynamo"
)

// These tests script the faults that DynamoDB has and its emulators lack. The conformance suite
// runs in make test-aws.

// Replies that are not JSON.
const (
	lost     = "lost"
	hung     = "hung"
	cutShort = "cut short"
)

func refusal(kind, rest string) string {
	return fmt.Sprintf(`{"__type":"com.amazonaws.dynamodb.v20120810#%s"%s}`, kind, rest)
}

func cancelled(reasons ...string) string {
	return refusal("TransactionCanceledException", `,"CancellationReasons":[{"Code":"`+strings.Join(reasons, `"},{"Code":"`)+`"}]`)
}

func holding(version int) string {
	return refusal("ConditionalCheckFailedException", fmt.Sprintf(`,"Item":{"v":{"N":"%d"}}`, version))
}

var (
	throttled = refusal("ProvisionedThroughputExceededException", "")
	broken    = refusal("InternalServerError", "")
)

// script is an HTTP client that gives its replies in turn, and then repeats the last.
type script struct{ replies, requests []string }

func (s *script) Do(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	reply := s.replies[min(len(s.requests), len(s.replies)-1)]
	s.requests = append(s.requests, string(body))
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(reply)), ContentLength: -1}
	switch {
	case reply == lost:
		return nil, io.EOF
	case reply == hung:
		<-r.Context().Done()
		return nil, r.Context().Err()
	case reply == cutShort:
		response.Body = io.NopCloser(io.MultiReader(strings.NewReader("{"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	case reply == broken:
		response.StatusCode = http.StatusInternalServerError
	case strings.Contains(reply, "__type"):
		response.StatusCode = http.StatusBadRequest
	}
	return response, nil
}

func run(t *testing.T, replies []string, test func(*testing.T, *dynamo.Table, *script)) {
	synctest.Test(t, func(t *testing.T) {
		s := &script{replies: replies}
		config := aws.Config{Region: "us-east-1", BaseEndpoint: aws.String("http://127.0.0.1"), HTTPClient: s}
		test(t, dynamo.New(config, "t", time.Now), s)
	})
}

// outcome names an error as a caller would see it.
func outcome(err error) string {
	for name, kind := range map[string]error{"done": nil, "refused": table.ErrCondition, "contended": table.ErrContended, "limit": table.ErrLimit} {
		if errors.Is(err, kind) {
			return name
		}
	}
	return "unknown"
}

func key(sort string) table.Key { return table.Key{Partition: "p", Sort: sort} }

func TestConditionalWritesUnderFaults(t *testing.T) {
	put := table.Write{Item: table.Item{Key: key("a"), Version: 7}, If: table.Absent}
	unversioned := table.Write{Item: table.Item{Key: key("a")}, If: table.Absent}
	remove := table.Write{Action: table.Delete, Item: table.Item{Key: key("a")}, If: 7}
	gone := refusal("ConditionalCheckFailedException", "")
	for i, c := range []struct {
		write   table.Write
		replies []string
		want    string
	}{
		{put, []string{lost, holding(7)}, "done"},
		{put, []string{hung, holding(7)}, "done"},
		{put, []string{cutShort, holding(7)}, "done"},
		{put, []string{broken, throttled, holding(7)}, "done"},
		{put, []string{lost, "{}"}, "done"},
		{put, []string{refusal("TransactionConflictException", ""), throttled, "{}"}, "done"},
		{put, []string{throttled, holding(8)}, "refused"},
		{put, []string{throttled}, "contended"},
		{put, []string{lost, throttled}, "unknown"},
		{put, []string{lost, holding(8)}, "unknown"},
		{put, []string{refusal("AccessDeniedException", ""), "{}"}, "unknown"},
		{unversioned, []string{lost, gone}, "unknown"},
		{remove, []string{lost, gone}, "unknown"},
		{remove, []string{gone}, "refused"},
	} {
		run(t, c.replies, func(t *testing.T, tb *dynamo.Table, s *script) {
			applied, err := tb.Write(t.Context(), c.write)
			if err == nil && !applied[0] {
				err = table.ErrCondition
			}
			if got := outcome(err); got != c.want {
				t.Errorf("case %d: %s (%v), want %s", i, got, err, c.want)
			}
			if c.replies[0] == lost && c.write.Action == table.Put && !strings.Contains(s.requests[1], "ALL_OLD") {
				t.Errorf("case %d: the retry does not ask for the stored item", i)
			}
		})
	}
}

func TestTransactionsUnderFaults(t *testing.T) {
	writes := []table.Write{
		{Action: table.Add, Item: table.Item{Key: key("a"), Counters: map[string]int64{"n": 1}}},
		{Item: table.Item{Key: key("b")}, If: table.Absent},
	}
	inProgress := refusal("TransactionInProgressException", "")
	for i, c := range []struct {
		replies []string
		want    string
	}{
		{[]string{hung, inProgress, "{}"}, "done"},
		{[]string{cancelled("TransactionConflict", "None"), cancelled("None", "ThrottlingError"), "{}"}, "done"},
		{[]string{cancelled("TransactionConflict", "ConditionalCheckFailed"), "{}"}, "refused"},
		{[]string{cancelled("TransactionConflict", "None")}, "contended"},
		{[]string{cancelled("ProvisionedThroughputExceeded", "None")}, "contended"},
		{[]string{lost, inProgress}, "unknown"},
		{[]string{cancelled(`ValidationError","Message":"Item size to update has exceeded the maximum allowed size`)}, "limit"},
	} {
		run(t, c.replies, func(t *testing.T, tb *dynamo.Table, s *script) {
			if err := tb.Transact(t.Context(), writes...); outcome(err) != c.want {
				t.Errorf("case %d: %s (%v), want %s", i, outcome(err), err, c.want)
			}
			var sent []string
			for _, request := range s.requests {
				var fields map[string]any
				if err := json.Unmarshal([]byte(request), &fields); err != nil || fields["ClientRequestToken"] == nil {
					t.Fatalf("case %d: no token in %s", i, request)
				}
				sent = append(sent, fmt.Sprint(fields))
			}
			if len(slices.Compact(sent)) != 1 {
				t.Errorf("case %d: attempts differ, so they could count twice: %v", i, sent)
			}
		})
	}
}

func wire(sort string) string { return fmt.Sprintf(`{"p":{"S":"p"},"s":{"S":%q}}`, sort) }

func TestUnprocessedKeysAreAskedForAgain(t *testing.T) {
	var keys []table.Key
	var wired, replies []string
	for i := range 20 {
		keys, wired = append(keys, key(fmt.Sprint(i))), append(wired, wire(fmt.Sprint(i)))
	}
	for i := range keys { // one item a reply, for many more replies than a request has attempts
		replies = append(replies, fmt.Sprintf(`{"Responses":{"t":[%s]},"UnprocessedKeys":{"t":{"Keys":[%s]}}}`, wired[i], strings.Join(wired[i+1:], ",")))
	}
	run(t, replies, func(t *testing.T, tb *dynamo.Table, s *script) {
		items, err := tb.Get(t.Context(), table.Strong, keys...)
		last := s.requests[len(s.requests)-1]
		if err != nil || len(items) != len(keys) || strings.Count(last, `"s"`) != 1 || !strings.Contains(last, `"ConsistentRead":true`) {
			t.Errorf("got %d items (%v), last asking %s", len(items), err, last)
		}
	})
	run(t, replies[:1], func(t *testing.T, tb *dynamo.Table, _ *script) {
		if _, err := tb.Get(t.Context(), table.Strong, keys...); outcome(err) != "contended" {
			t.Errorf("with no progress got %v, want ErrContended", err)
		}
	})
}

func TestUnprocessedItemsAreWrittenAgain(t *testing.T) {
	left := `{"UnprocessedItems":{"t":[{"PutRequest":{"Item":` + wire("b") + `}}]}}`
	run(t, []string{left, lost, "{}"}, func(t *testing.T, tb *dynamo.Table, s *script) {
		_, err := tb.Write(t.Context(), table.Write{Item: table.Item{Key: key("a")}}, table.Write{Item: table.Item{Key: key("b")}})
		if err != nil || len(s.requests) != 3 || strings.Contains(s.requests[2], `"a"`) || !strings.Contains(s.requests[2], `"b"`) {
			t.Errorf("got %v after %v", err, s.requests)
		}
	})
}

func TestQueryGoesOnPastEmptyAndExpiredPages(t *testing.T) {
	run(t, []string{
		`{"Items":[],"LastEvaluatedKey":` + wire("a") + `}`,
		throttled,
		`{"Items":[{"p":{"S":"p"},"s":{"S":"b"},"x":{"N":"1"}}],"LastEvaluatedKey":` + wire("b") + `}`,
		`{"Items":[` + wire("c") + "," + wire("d") + `]}`,
	}, func(t *testing.T, tb *dynamo.Table, s *script) {
		items, err := tb.Query(t.Context(), table.Range{Partition: "p", Limit: 1})
		if err != nil || len(items) != 1 || items[0].Sort != "c" || !strings.Contains(s.requests[3], `"b"`) {
			t.Errorf("got %v (%v) after %v", items, err, s.requests)
		}
	})
}
