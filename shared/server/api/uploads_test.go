package api_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"feedme/shared/host/hosttest"
)

// postUnfinished sends all of a body but its last byte, with no token. It reports the answer's status.
func postUnfinished(t *testing.T, a *hosttest.App, path string, size int, statuses chan<- int) {
	connection, err := net.Dial("tcp", strings.TrimPrefix(a.URL, "http://"))
	a.Must(err)
	t.Cleanup(func() { _ = connection.Close() })
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: feedme\r\nContent-Length: %d\r\n", path, size)
	fmt.Fprint(connection, "X-GitHub-Event: push\r\nX-GitHub-Delivery: 1\r\nX-Hub-Signature-256: sha256=00\r\n\r\n")
	go func() { _, _ = connection.Write(bytes.Repeat([]byte(" "), size-1)) }() // the server may hang up
	go func() {
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err == nil {
			statuses <- response.StatusCode
			_ = response.Body.Close()
		}
	}()
}

func TestUnfinishedBodiesOfStrangersAreCutOff(t *testing.T) {
	a := hosttest.New(t)
	path := "/v1/inboxes/" + a.User("Ada").Inbox("builds").ID + "/alerts"
	statuses := make(chan int, 10)

	postUnfinished(t, a, "/v1/signin", 1<<20-10, statuses)
	if status := <-statuses; status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large sign-in got %d", status)
	}

	for range 6 { // of which four fit
		postUnfinished(t, a, path, 5<<20, statuses)
	}
	for range 2 {
		if status := <-statuses; status != http.StatusServiceUnavailable {
			t.Errorf("a body that was cut off got %d", status)
		}
	}
}
