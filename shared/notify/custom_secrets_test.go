package notify

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// disguises are ways to compute with a header, each with a part of what comes out.
var disguises = map[string]string{
	`upper(KEY)`:              "0123456789ABCDEF",
	`KEY[2:14]`:               "23456789abcd",
	`KEY[:8] + "-" + KEY[8:]`: "89abcdef",
	`trim(KEY, "0f")`:         "123456789abcde",
}

func TestAHeaderIsInNoErrorHoweverItWasChanged(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.Copy(w, r.Body)
	}
	for disguise, trace := range disguises {
		expression := strings.ReplaceAll(disguise, "KEY", `headers["X-Routing-Key"]`)
		expectHidden := func(when string, said any, want string) {
			if text := fmt.Sprintf("%+v", said); strings.Contains(text, trace) || !strings.Contains(text, want) {
				t.Errorf("%s, %s: got %s, want %q", disguise, when, text, want)
			}
		}
		expectHidden("saving", Check(customWith(`{"a": int(`+expression+`)}`)), "body failed")

		failsOnSome := customWith(`{"a": title == "A title" ? 0 : int(` + expression + `)}`)
		expectHidden("sending", send(t, failsOnSome, outage(false), echo), "body failed")
		expectHidden("echoed", send(t, customWith(`{"a": `+expression+`}`), outage(false), echo), "not shown")
	}

	onlyTheRealOne := `{"a": len(headers["X-Routing-Key"]) > 10 ? int(upper(headers["X-Routing-Key"])) : 0}`
	if err := Check(customWith(onlyTheRealOne)); err == nil || !strings.Contains(err.Error(), errFailsOnHeader.Error()) {
		t.Errorf("a body that fails only on the real value gives %v", err)
	}
	asItIs := send(t, customWith(`{"a": "Key " + headers["X-Routing-Key"]}`), outage(false), echo)
	expect(t, asItIs.Answer, `{"a":"Key [hidden]"}`)
}
