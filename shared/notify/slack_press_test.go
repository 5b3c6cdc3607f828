package notify

import (
	"net/http"
	"testing"
	"time"
)

// The example is the one in Slack's guide to verifying requests.
func TestSlacksOwnExampleIsVerified(t *testing.T) {
	const secret = "8f742231b10e8888abcd99yyyzzz85a5"
	body := []byte("token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V" +
		"&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=" +
		"&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN" +
		"&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c")
	header := http.Header{
		"X-Slack-Request-Timestamp": {"1531420618"},
		"X-Slack-Signature":         {"v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503"},
	}
	sent := time.Unix(1531420618, 0)
	for name, c := range map[string]struct {
		got, want bool
	}{
		"as it is":         {SignedBySlack(header, body, secret, sent), true},
		"at five minutes":  {SignedBySlack(header, body, secret, sent.Add(300*time.Second)), true},
		"a second later":   {SignedBySlack(header, body, secret, sent.Add(301*time.Second)), false},
		"from the future":  {SignedBySlack(header, body, secret, sent.Add(-301*time.Second)), false},
		"another body":     {SignedBySlack(header, body[1:], secret, sent), false},
		"another secret":   {SignedBySlack(header, body, secret[1:], sent), false},
		"without a header": {SignedBySlack(http.Header{}, body, secret, sent), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: verified is %t", name, c.got)
		}
	}
}
