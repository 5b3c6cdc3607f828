//go:build linux || darwin

package bolt

import (
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"feedme/shared/store/table"
)

// limitFileSize makes the kernel refuse this process's writes past size, as a full disk would.
func limitFileSize(t *testing.T, size uint64) (lift func()) {
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	set := func(limit syscall.Rlimit) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
			t.Fatal(err)
		}
	}
	set(syscall.Rlimit{Cur: size, Max: old.Max})
	return func() { set(old) }
}

func TestNoRoomIsAnErrorAndDamagesNothing(t *testing.T) {
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	check(t, tb.update(t.Context(), setting("a", 1)))
	lift := limitFileSize(t, 2<<20)
	err := tb.update(t.Context(), setting("b", 4<<20))
	lift()
	if err == nil {
		t.Fatal("a write with no room succeeded")
	}
	check(t, tb.update(t.Context(), setting("c", 4<<20)))
	expectKeys(t, tb, "ac")
	expectKeys(t, afterCrash(t, tb), "ac")
}

func TestWritesWaitInTheJournalWhileTheFileHasNoRoom(t *testing.T) {
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	check(t, tb.update(t.Context(), setting("a", 2*maxJournalBytes)))
	check(t, tb.checkpoint())

	lift := sync.OnceFunc(limitFileSize(t, 2*maxJournalBytes))
	defer lift()
	accepted := "a"
	for _, key := range strings.Split("bcdefghijklm", "") {
		if tb.update(t.Context(), setting(key, checkpointBytes)) != nil {
			break
		}
		accepted += key
	}
	if len(accepted) < 2 || len(accepted) > 1+2*maxJournalBytes/checkpointBytes {
		t.Errorf("accepted %q, want some writes and then an error", accepted)
	}
	if _, err := tb.Sweep(t.Context()); err == nil {
		t.Error("the sweep does not report that the file has no room")
	}
	expectKeys(t, tb, accepted)

	check(t, tb.Close())
	tb = openAt(t, tb.path)
	expectKeys(t, tb, accepted)
	if items, _, err := tb.Scan(t.Context(), table.Key{}, 100); len(items) != len(accepted) || err != nil {
		t.Errorf("a backup would have %d items of %d (%v)", len(items), len(accepted), err)
	}

	lift()
	expectKeys(t, afterCrash(t, tb), accepted)
	check(t, tb.update(t.Context(), setting("z", 1)))
	expectKeys(t, afterCrash(t, tb), accepted+"z")
}
