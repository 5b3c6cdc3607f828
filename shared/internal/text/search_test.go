package text

import "testing"

func TestSearchIgnoresCaseAccentsAndPunctuation(t *testing.T) {
	const title = "Don’t panic: a “zero day” in Node.js 22.1 — and C++ e-mail at the Cafe\u0301 Straße, 東京。"
	for query, want := range map[string]bool{
		"dont": true, "don't PANIC!": true, `"zero-day",`: true, "nodejs": true, "(node.js)": true, "22.1": true,
		"email": true, "café": true, "strasse": true, "「東京」": true, "c++": true, "panic - day": true,
		"c#": false, "22.2": false, "day-zero": false, "panic attack": false,
	} {
		if got := NewSearch(query).Matches("", title); got != want {
			t.Errorf("%s: got %v", query, got)
		}
	}
	if NewSearch(" \t") != nil {
		t.Error("a blank query is a search")
	}
	if signs := NewSearch(" ??? "); signs.Matches(title, "Why?") || !signs.Matches("", "What???") {
		t.Error("punctuation alone is not looked for as it is")
	}
}
