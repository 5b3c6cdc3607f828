//go:build linux || darwin

package boltfile

import (
	"path/filepath"
	"syscall"
	"testing"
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
	f := open(t, filepath.Join(t.TempDir(), "db"))
	if err := f.Update(t.Context(), put("a", 1)); err != nil {
		t.Fatal(err)
	}
	lift := limitFileSize(t, 2<<20)
	err := f.Update(t.Context(), put("b", 4<<20))
	lift()
	if err == nil {
		t.Fatal("a write with no room succeeded")
	}
	if err := f.Update(t.Context(), put("c", 4<<20)); err != nil {
		t.Fatal(err)
	}
	if _, keys := state(t, f); keys != "ac" {
		t.Errorf("keys %q, want ac", keys)
	}
}
