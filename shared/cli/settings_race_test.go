package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
)

func TestSettingsThatAreSetAtOnceAllTakeEffect(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	flags := []string{"--digest-at 09:30", "--digest-size 25", "--words go", "--authors Ada", "--familiarity topic0=2"}
	want := []string{"09:30", "Digest size 25", "Words go", "Authors Ada", "topic0 7 2"}
	for i := range 4 {
		flags = append(flags, fmt.Sprintf("--liking Topic%d=7", i))
		want = append(want, fmt.Sprintf("topic%d 7", i))
	}
	var running sync.WaitGroup
	for _, flag := range flags {
		running.Go(func() {
			var said strings.Builder
			if run(t.Context(), splitWords("settings set "+flag), &console{strings.NewReader(""), io.Discard, &said}) != 0 {
				t.Errorf("settings set %s: %s", flag, &said)
			}
		})
	}
	running.Wait()
	sh.ok("settings", want...)
}
