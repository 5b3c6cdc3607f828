package webaddr

import "testing"

func TestWhichQueriesMayHoldAKey(t *testing.T) {
	for query, want := range map[string]bool{
		"":                                     false,
		"?":                                    false,
		"?channel_id=UC_x5XG1OV2P6uZZ5FSM9Ttw": false,
		"?q=heat+pumps&hl=en-GB&ceid=GB:en":    false,
		"?search_query=cat:cs.LG&sortBy=date&max_results=100": false,
		"?feed=rss2&utm_source=site":                          false,
		"?feed=rss2&mtm_campaign=spring":                      false,
		"?sessionid=1":                                        true,
		"?token=abc":                                          true,
		"?q=go&key=1":                                         true,
		"?q=go;auth=1":                                        true,
		"?id=52":                                              true,
		"?9f8e7d6c":                                           true,
		"?feed=0a1b2c3d4e5f60718293":                          true,
		"?t=123e4567-e89b-12d3-a456-426614174000":             true,
		"?s=kQwErTzUiOpAsDfG":                                 true,
	} {
		if got := MayHoldKey("https://example.org/feed" + query); got != want {
			t.Errorf("%q: got %v", query, got)
		}
	}
}

func TestWhichPathsHoldAKey(t *testing.T) {
	for path, want := range map[string]bool{
		"/pri/9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c/feed.xml":   true,
		"/alerts/feeds/01234567890123456789/987":           true,
		"/rss/123e4567-e89b-12d3-a456-426614174000":        true,
		"/u/k3Jf9aQ2xLm_Zp4Rt7Vw1y/rss":                    true,
		"/feed/Xk-9fQ2_aLm4-Zp7Rt.xml":                     true,
		"/feed/kQwErTzUiOpAsDfG":                           true,
		"/rss/a1b2-c3d4-e5f6-a7b8":                         true,
		"/token/qzkxjwmvbtrplfhd":                          true,
		"/channel/7/9f8a7b6c5d4e3f2a1b0c9d8e":              true,
		"/private/feed.xml":                                false,
		"/podcasts/BBCWorldServiceNews":                    false,
		"/tags/heat_pump_news_2026/rss":                    false,
		"/wiki/%D0%9D%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8": false,
		"/aws/aws-sdk-go-v2/releases.atom":                 false,
		"/blog/2026-archive-of-all-posts/feed.xml":         false,
		"/r/MachineLearningNews2026/.rss":                  false,
		"/channel/UC4x5XG1OV2P6uZZ5FSM9Ttw":                false,
	} {
		if got := MayHoldKey("https://example.org" + path); got != want {
			t.Errorf("%q: got %v", path, got)
		}
	}
}

func TestAPathIsCutBeforeItsKey(t *testing.T) {
	for path, want := range map[string]string{
		"/api/bot123456:AAHk3x9QzP7mWv2LcT8rYb5N/getMe": "/api/",
		"/news/rss": "/news/rss",
		"":          "",
	} {
		if got, _ := CutAtKey(path); got != want {
			t.Errorf("%q gave %q", path, got)
		}
	}
}
