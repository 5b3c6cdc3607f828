package text

import "testing"

func TestPlural(t *testing.T) {
	for _, c := range []struct {
		n          int
		noun, want string
	}{
		{1, "alert", "1 alert"},
		{0, "alert", "0 alerts"},
		{2, "inbox", "2 inboxes"},
		{2, "match", "2 matches"},
		{2, "failed delivery", "2 failed deliveries"},
		{2, "day", "2 days"},
	} {
		if got := Plural(c.n, c.noun); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
