package webaddr

import "testing"

func TestTrackingParameters(t *testing.T) {
	for parameter, want := range map[string]struct{ marksIgnore, tracks bool }{
		"utm_source=a": {true, true}, "mtm_campaign=a": {true, true}, "WT.mc_id=a": {true, true}, "PHPSESSID=1": {true, true},
		"guccounter=1": {false, true}, "source=rss----1a2b": {false, true}, "ref=hn": {false, true},
		"ref=v2.1": {false, false}, "id=7": {false, false},
	} {
		if MarksIgnore(parameter) != want.marksIgnore || Tracks(parameter) != want.tracks {
			t.Errorf("%s: want %+v", parameter, want)
		}
	}
}
