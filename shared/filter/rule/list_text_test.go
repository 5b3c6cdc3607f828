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

func TestASeparatorLineOrAFenceIsNoItem(t *testing.T) {
	for _, file := range []string{"sep=;\r\nnginx;redis\r\n", "\ufeff\"SEP=,\"\nnginx,redis", "sep=|\nnginx|redis", "```csv\nnginx,redis\n```", "sep=\t\nnginx\nredis"} {
		if got, err := SplitList(file); err != nil || !slices.Equal(got, []string{"nginx", "redis"}) {
			t.Errorf("%q gave %q, %v", file, got, err)
		}
	}
}
