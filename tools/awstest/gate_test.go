//go:build aws

package awstest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// gate stands in front of moto and adds what it lacks: IAM, atomic writes, conflicts between
// transactions, their idempotency tokens, and a stack's outputs.
type gate struct {
	stack *stack
	moto  http.Handler
	// turn lets one request at a time reach moto.
	turn sync.Mutex
	// contended makes every transaction meet a conflict.
	contended atomic.Bool
	// concurrency is the account's quota of Lambda functions.
	concurrency atomic.Int64
	// outputs, if set, replace those of the template. If it is empty, there is no such stack.
	outputs atomic.Pointer[map[string]string]
	// status, if set, is the stack's status in place of UPDATE_COMPLETE.
	status atomic.Pointer[string]

	mu        sync.Mutex
	locked    map[string]bool // the items of the transactions under way
	tokens    map[string]bool // true once committed
	conflicts int
}

func newGate(s *stack) *gate {
	moto := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: motoAddress})
	return &gate{stack: s, moto: moto, locked: map[string]bool{}, tokens: map[string]bool{}}
}

type itemKey struct{ P, S struct{ S string } }

// request has the fields of any call that the gate looks at.
type request struct {
	TableName, QueueURL, ClientRequestToken string
	Names                                   []string

	RequestItems  map[string]json.RawMessage
	TransactItems []map[string]struct {
		TableName string
		Key, Item itemKey
	}
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := readAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	// Credential=CALLER/DATE/REGION/SERVICE/aws4_request
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	scope := strings.Split(credential, "/")
	if form, _ := url.ParseQuery(string(body)); form.Get("Action") == "DescribeStacks" {
		needed := permission{"cloudformation:DescribeStacks", form.Get("StackName")}
		if err := g.stack.roles.authorize(scope[0], []permission{needed}); err != nil {
			g.stack.Error(err)
		}
		g.describeStack(w)
		return
	}
	if strings.Contains(r.URL.Path, "/account-settings") {
		fmt.Fprintf(w, `{"AccountLimit":{"ConcurrentExecutions":%d}}`, g.concurrency.Load())
		return
	}
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	var in request
	if err := json.Unmarshal(body, &in); err != nil || len(scope) < 4 {
		http.Error(w, "the gate takes signed JSON requests", http.StatusBadRequest)
		return
	}
	if err := g.stack.roles.authorize(scope[0], needs(scope[3], operation, in)); err != nil {
		g.stack.Error(err)
		refuse(w, "AccessDeniedException", "")
	} else if operation == "TransactWriteItems" {
		g.transact(w, r, in)
	} else {
		g.forward(w, r)
	}
}

func (g *gate) forward(w http.ResponseWriter, r *http.Request) (status int) {
	g.turn.Lock()
	defer g.turn.Unlock()
	if r.Context().Err() != nil {
		return 0
	}
	reply := httptest.NewRecorder()
	g.moto.ServeHTTP(reply, r.WithContext(context.WithoutCancel(r.Context()))) // moto goes on if its caller gives up
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // the caller tries again
	return reply.Code
}

// transact cancels a transaction that shares an item with one under way, as DynamoDB does.
func (g *gate) transact(w http.ResponseWriter, r *http.Request, in request) {
	var items []string
	for _, action := range in.TransactItems {
		for _, a := range action {
			items = append(items, a.Key.P.S+a.Item.P.S+"\x00"+a.Key.S.S+a.Item.S.S)
		}
	}
	if refusal := g.admit(r.Context(), in.ClientRequestToken, items); refusal != nil {
		refusal(w)
		return
	}
	status := g.forward(w, r)
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, item := range items {
		g.locked[item] = false
	}
	g.tokens[in.ClientRequestToken] = true
	if status != http.StatusOK {
		delete(g.tokens, in.ClientRequestToken)
	}
}

// admit locks a transaction's items, or returns the answer that it gets instead. A repeat waits for the first
// attempt to end: on a busy machine, moto may take longer over it than DynamoDB ever would.
func (g *gate) admit(ctx context.Context, token string, items []string) (answer func(http.ResponseWriter)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	committed, known := g.tokens[token]
	for known && !committed && ctx.Err() == nil {
		g.mu.Unlock()
		time.Sleep(20 * time.Millisecond)
		g.mu.Lock()
		committed, known = g.tokens[token]
	}
	switch {
	case committed:
		return func(w http.ResponseWriter) { _, _ = io.WriteString(w, "{}") }
	case known:
		return func(w http.ResponseWriter) { refuse(w, "TransactionInProgressException", "") }
	case g.contended.Load() || slices.ContainsFunc(items, func(item string) bool { return g.locked[item] }):
		g.conflicts++
		return func(w http.ResponseWriter) {
			refuse(w, "TransactionCanceledException", `,"CancellationReasons":[{"Code":"TransactionConflict"}]`)
		}
	}
	for _, item := range items {
		g.locked[item] = true
	}
	g.tokens[token] = false
	return nil
}

func refuse(w http.ResponseWriter, kind, rest string) {
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprintf(w, `{"__type":%q%s}`, kind, rest)
}

func (g *gate) describeStack(w http.ResponseWriter) {
	outputs := *cmp.Or(g.outputs.Load(), new(g.stack.template.OutputValues()))
	if len(outputs) == 0 {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, "<ErrorResponse><Error><Code>ValidationError</Code>"+
			"<Message>Stack with id FeedMe does not exist</Message></Error></ErrorResponse>")
		return
	}
	fmt.Fprint(w, "<DescribeStacksResponse><DescribeStacksResult><Stacks><member>")
	fmt.Fprintf(w, "<StackStatus>%s</StackStatus><Outputs>", *cmp.Or(g.status.Load(), new("UPDATE_COMPLETE")))
	for name, value := range outputs {
		fmt.Fprintf(w, "<member><OutputKey>%s</OutputKey><OutputValue>%s</OutputValue></member>", name, value)
	}
	fmt.Fprint(w, "</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>")
}
