package rule

import (
	"slices"
	"testing"
)

func TestAListMayBeAJSONArray(t *testing.T) {
	for typed, want := range map[string][]string{
		`["nginx", "Tomcat, Apache"]`: {"nginx", "Tomcat, Apache"},
		"[\n  \"C++\"\n]\n":           {"C++"},
		"[WARN]":                      {"[WARN]"},
		"null":                        {"null"},
	} {
		if got, err := SplitList(typed); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v", typed, got, err)
		}
	}
}
