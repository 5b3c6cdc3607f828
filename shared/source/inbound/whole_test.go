package inbound

import (
	"strings"
	"testing"
)

func TestNoAnnotationIsDropped(t *testing.T) {
	long := strings.Repeat("word ", 80) + "end"
	body := strings.Replace(diskFull, `"95% used"`, `"`+long+`", "message": "Call the owner"`, 1)
	if got := only(t, nil, body).Alert.Summary; got != long+" Clear logs Call the owner" {
		t.Errorf("the summary is %q", got)
	}
}

func TestATextWithoutATitleKeepsItsLink(t *testing.T) {
	if got := only(t, nil, `{"text": "Down", "url": "https://a.example/1"}`).Alert; got.URL != "https://a.example/1" {
		t.Errorf("got %+v", got)
	}
}
