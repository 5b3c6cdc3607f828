package notify

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"feedme/shared/domain"
)

// A body can compute with a header, as in upper(headers["X-Key"]), and scrub finds only a header's own text. So
// whether something depends on the headers is found out by building the body again without them.

// hiddenHeader stands for each header's value in that second body.
const hiddenHeader = "[hidden]"

// withheldAnswer replaces an answer that may quote a header in a form that cannot be recognised.
const withheldAnswer = "its answer is not shown, since the body computes with a secret header"

var errFailsOnHeader = errors.New("the body failed on the value of a header, which is not shown")

func withoutHeaders(to domain.Destination, variables map[string]any) map[string]any {
	hidden := map[string]string{}
	for name := range to.Headers {
		hidden[name] = hiddenHeader
	}
	variables = maps.Clone(variables)
	variables["headers"] = hidden
	return variables
}

// buildBodyDiscreetly is buildBody with errors that have nothing of the headers' values.
func buildBodyDiscreetly(to domain.Destination, variables map[string]any) ([]byte, error) {
	body, err := buildBody(to, variables)
	if err == nil || len(to.Headers) == 0 {
		return body, err
	}
	if _, err := buildBody(to, withoutHeaders(to, variables)); err != nil {
		return nil, err
	}
	return nil, errFailsOnHeader
}

// disguisesHeaders reports whether a body depends on the headers other than by having their values as they are.
func disguisesHeaders(to domain.Destination, variables map[string]any, body []byte) bool {
	if len(to.Headers) == 0 {
		return false
	}
	without, err := buildBody(to, withoutHeaders(to, variables))
	if err != nil {
		return true
	}
	// Both are treated alike, since an alert may happen to have a short value, such as "1", in its own text.
	return !bytes.Equal(hideHeaders(to, body), hideHeaders(to, without))
}

// hideHeaders replaces each header's value in a body.
func hideHeaders(to domain.Destination, body []byte) []byte {
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, value := range slices.SortedFunc(maps.Values(to.Headers), longestFirst) {
		quoted, _ := json.Marshal(value) // a string always can be
		if value != "" {
			body = bytes.ReplaceAll(body, quoted[1:len(quoted)-1], []byte(hiddenHeader))
		}
	}
	return body
}
