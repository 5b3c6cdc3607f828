package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestDemoDeliversAndItsRatingsHoldAnAlert(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	// Each of the three unwanted alerts may be a spot check, so that now and then none is held.
	held := regexp.MustCompile(`(?m)^  hold +(Nightly|Webinar|Bump).*\n +Like .* which you disliked.* under your threshold`)
	var out strings.Builder
	for try := 0; !held.MatchString(out.String()); try++ {
		if code := run(t.Context(), []string{"demo"}, &console{out: &out, err: t.Output()}); code != 0 || try == 4 {
			t.Fatalf("exit code %d, after:\n%s", code, &out)
		}
	}
	for _, want := range []string{"sample", "Poll 1: 12 new, 12 delivered", "deliver  Patch", "deliver  Postmortem", "deliver  Breaking"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
