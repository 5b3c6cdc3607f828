package cli

import (
	"testing"

	"feedme/shared/wire"
)

func TestTeach(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	sh.ok("teach", "nothing left to rate")
	ada.Inbox("papers").Push(
		wire.PushedAlert{Title: "Sleep and memory"},
		wire.PushedAlert{Title: "Diet and mood"},
		wire.PushedAlert{Title: "Compilers for cats"},
		wire.PushedAlert{Title: "Build tools"},
	)
	expect := func(want wire.Count) {
		t.Helper()
		if got := ada.Counts("").User; got != want {
			t.Errorf("the counts are %+v, want %+v", got, want)
		}
	}
	sh.pipe("\x1b[D").ok("teach", "1 of 30", "You rated 0 alerts") // the left arrow ends in a D
	sh.pipe("z\nu\nz\nD\nq\nu").ok("teach", "Undone", "You rated 1 alert.")
	expect(wire.Count{Down: 1})
	sh.pipe("uu").ok("teach --count 1", "You rated 1 alert.")
	expect(wire.Count{Up: 1, Down: 1})
	sh.pipe("suu").ok("teach", "nothing left to rate")
	expect(wire.Count{Up: 2, Down: 1})
}
