package boltfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"

	"go.etcd.io/bbolt"
)

var bucket = []byte("b")

func open(t *testing.T, path string) *File {
	t.Helper()
	f, err := Open(path, false, bucket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func put(key string, size int) Change {
	return func(tx *bbolt.Tx) (bool, error) { return true, tx.Bucket(bucket).Put([]byte(key), make([]byte, size)) }
}

// state returns how many commits the file has seen, and its keys run together.
func state(t *testing.T, f *File) (commits int, keys string) {
	t.Helper()
	err := f.View(func(tx *bbolt.Tx) error {
		commits = tx.ID()
		for err := range tx.Check() {
			t.Error(err)
		}
		return tx.Bucket(bucket).ForEach(func(k, _ []byte) error { keys += string(k); return nil })
	})
	if err != nil {
		t.Fatal(err)
	}
	return commits, keys
}

// together submits the changes while the committer is busy, and returns their results.
func together(f *File, changes ...Change) []error {
	started, release := make(chan struct{}), make(chan struct{})
	f.Submit(func(*bbolt.Tx) (bool, error) { close(started); <-release; return false, nil })
	<-started
	var pending []<-chan error
	for _, change := range changes {
		pending = append(pending, f.Submit(change))
	}
	close(release)
	var results []error
	for _, done := range pending {
		results = append(results, <-done)
	}
	return results
}

func TestGroupCommit(t *testing.T) {
	f, no := open(t, filepath.Join(t.TempDir(), "db")), errors.New("no")
	refuse := func(*bbolt.Tx) (bool, error) { return false, no }
	breakDown := func(*bbolt.Tx) (bool, error) { return true, no }
	start, _ := state(t, f)
	for _, c := range []struct {
		name    string
		changes []Change
		want    []error
	}{
		{"writers share a commit, and a refusal is its own", []Change{put("a", 1), refuse, put("b", 1)}, []error{nil, no, nil}},
		{"refusals cost no commit", []Change{refuse, refuse}, []error{no, no}},
		{"half a change is never committed", []Change{put("c", 1), breakDown}, []error{no, no}},
	} {
		for i, err := range together(f, c.changes...) {
			if !errors.Is(err, c.want[i]) {
				t.Errorf("%s: change %d got %v, want %v", c.name, i, err, c.want[i])
			}
		}
		if commits, keys := state(t, f); commits != start+1 || keys != "ab" {
			t.Errorf("%s: %d commits and keys %q, want 1 and ab", c.name, commits-start, keys)
		}
	}
}

func TestCloseCommitsWhatWasSubmitted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	f := open(t, path)
	f.Submit(put("a", 1))
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	if err := f.Update(t.Context(), put("b", 1)); err == nil {
		t.Error("a closed file took a write")
	}
	if _, keys := state(t, open(t, path)); keys != "a" {
		t.Errorf("keys %q, want a", keys)
	}
}

func TestFileIsPrivateAndHasOneHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "db")
		open(t, path)
		if _, err := Open(path, false); !errors.Is(err, ErrInUse) {
			t.Errorf("got %v, want ErrInUse", err)
		}
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("mode %v, want 0600", info.Mode())
		}
	})
}
