package config

import (
	"strings"
	"testing"

	"feedme/shared/wire"
)

func TestASharedAddressIsCutWhereASecretMayBegin(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.org/blog/why-we-moved-in-2025/feed.xml":                   "",
		"https://a.org/feeds/videos.xml?channel_id=UCx9bVa_03lCcZvLF1aaP2pQ": "",
		"https://a.org/rss?q=go&key=abc":                                     "https://a.org/rss?",
		"https://a.org/starred/9f86d081884c7d659a2feaa0.xml":                 "https://a.org/starred/",
		"https://a.org/u/123e4567-e89b-12d3-a456-426614174000/rss":           "https://a.org/u/",
		"https://a.org/rss?q=${HOME}":                                        "https://a.org/rss?",
	} {
		if want == "" {
			want = address
		} else {
			want += feedVariable(address, "")
		}
		if got := exportedAddress(wire.Subscription{URL: address}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPrivateAddressIsHiddenWhole(t *testing.T) {
	for _, address := range []string{"https://a.org/u/hunter2", "https://a.org?q=hunter2", "https://hunter2.a.org"} {
		for _, credentials := range []bool{false, true} {
			got := exportedAddress(wire.Subscription{URL: address, Private: true, Credentials: credentials})
			if !strings.HasPrefix(got, "${FEEDME_PRIVATE_A_ORG_") || strings.Contains(strings.ToLower(got), "hunter2") {
				t.Errorf("%s is written as %s", address, got)
			}
		}
	}
}
