package link

import (
	"testing"

	"feedme/shared/domain"
)

var sample = Link{domain.OutboxRef{Team: "default", User: "ada123", Destination: "dest456789"}, "06fkq2v0a00007tq8m1c"}

func accepted(token, key string) bool {
	l, ok := Parse(token)
	return ok && l.Verify(token, key)
}

func TestATokenIsGoodForItsOwnClaimsAndKeyOnly(t *testing.T) {
	token := sample.Token("key")
	if l, _ := Parse(token); l != sample || !accepted(token, "key") {
		t.Fatalf("%s reads as %v", token, l)
	}
	if accepted(token, "replaced key") {
		t.Error("another key verifies it")
	}
	for i := range token {
		for _, damaged := range []string{token[:i], token[:i] + token[i+1:], token[:i] + "z" + token[i+1:], token[:i] + "." + token[i:]} {
			if damaged != token && accepted(damaged, "key") {
				t.Errorf("%s is accepted", damaged)
			}
		}
	}
}

func TestAGroupNamesItsSpan(t *testing.T) {
	group, _ := Parse(Link{sample.OutboxRef, Group("first", "last")}.Token("key"))
	if first, last, ok := group.Span(); !ok || first != "first" || last != "last" {
		t.Errorf("got %q, %q, %v", first, last, ok)
	}
	if _, _, ok := sample.Span(); ok {
		t.Error("an alert's link has a span")
	}
}

// Links that were sent must outlive an upgrade, so the format is pinned. The signature is the first half of:
// printf %s CLAIMS | openssl dgst -sha256 -hmac key
func TestURLs(t *testing.T) {
	const prefix = "https://feedme.example/r/default.ada123.dest456789.06fkq2v0a00007tq8m1c.df57382387e18115ae32fbb453394c12/"
	got := sample.URLs("https://feedme.example", "key")
	if got != (Links{prefix + "up", prefix + "down", prefix + "open"}) {
		t.Errorf("got %v", got)
	}
}
