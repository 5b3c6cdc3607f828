package bolt

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t *testing.T, path string) *Table {
	t.Helper()
	tb, err := Open(path, time.Now, Options{})
	check(t, err)
	t.Cleanup(func() { check(t, tb.Close()) })
	return tb
}

func setting(sort string, size int) change {
	item := table.Item{Key: table.Key{Partition: "p", Sort: sort}, Data: make([]byte, size)}
	return func(g *group) error {
		g.set(item.Key, encodeRecord(item, item.Size()))
		return nil
	}
}

// expectKeys compares a table's sort keys, run together, and checks its file.
func expectKeys(t *testing.T, tb *Table, want string) {
	t.Helper()
	items, err := tb.Query(t.Context(), table.Range{Partition: "p"})
	check(t, err)
	var keys string
	for _, item := range items {
		keys += item.Sort
	}
	if keys != want {
		t.Errorf("keys %q, want %q", keys, want)
	}
	tb.checkpointMu.Lock() // bbolt's check reads the list of free pages
	defer tb.checkpointMu.Unlock()
	check(t, tb.db.View(func(tx *bbolt.Tx) error {
		for err := range tx.Check() {
			t.Error(err)
		}
		return nil
	}))
}

// together submits the changes while the committer is busy, and returns their results.
func together(tb *Table, changes ...change) []error {
	started, release := make(chan struct{}), make(chan struct{})
	tb.submit(func(*group) error { close(started); <-release; return nil })
	<-started
	var pending []<-chan error
	for _, c := range changes {
		pending = append(pending, tb.submit(c))
	}
	close(release)
	var results []error
	for _, done := range pending {
		results = append(results, <-done)
	}
	return results
}

func commitsOf(tb *Table) uint64 {
	_ = tb.checkpoint()
	tb.checkpointMu.Lock()
	defer tb.checkpointMu.Unlock()
	return tb.settlingTo.Last
}

func TestGroupCommit(t *testing.T) {
	tb, no := openAt(t, filepath.Join(t.TempDir(), "db")), errors.New("no")
	refuse := func(*group) error { return no }
	refuseIfA := func(g *group) error {
		if g.get(table.Key{Partition: "p", Sort: "a"}).size > 0 {
			return no
		}
		return nil
	}
	for _, c := range []struct {
		name    string
		changes []change
		want    []error
	}{
		{
			"writers share a commit and see each other, and a refusal is its own",
			[]change{refuseIfA, setting("a", 1), refuseIfA, setting("b", 1)}, []error{nil, nil, no, nil},
		},
		{"refusals cost no commit", []change{refuse, refuse}, []error{no, no}},
	} {
		for i, err := range together(tb, c.changes...) {
			if !errors.Is(err, c.want[i]) {
				t.Errorf("%s: change %d got %v, want %v", c.name, i, err, c.want[i])
			}
		}
		expectKeys(t, tb, "ab")
		if commits := commitsOf(tb); commits != 1 {
			t.Errorf("%s: %d commits, want 1", c.name, commits)
		}
	}
}

func TestReadsDoNotSeeOrWaitForACommitUnderWay(t *testing.T) {
	tb := openAt(t, filepath.Join(t.TempDir(), "db"))
	started, release := make(chan struct{}), make(chan struct{})
	done := tb.submit(func(g *group) error {
		err := setting("a", 1)(g)
		close(started)
		<-release
		return err
	})
	<-started
	items, err := tb.Query(t.Context(), table.Range{Partition: "p"})
	close(release)
	if len(items) > 0 || err != nil {
		t.Errorf("read %d items (%v) before they were durable", len(items), err)
	}
	check(t, <-done)
	expectKeys(t, tb, "a")
}

func TestCloseLeavesAllThatWasSubmittedInOneFile(t *testing.T) {
	folder := t.TempDir()
	tb := openAt(t, filepath.Join(folder, "db"))
	tb.submit(setting("a", 1))
	check(t, tb.Close())
	if err := tb.update(t.Context(), setting("b", 1)); err == nil {
		t.Error("a closed table took a write")
	}
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder has %v, want one file", files)
	}
	expectKeys(t, openAt(t, tb.path), "a")
}

func TestFilesArePrivateAndHaveOneHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		tb := openAt(t, filepath.Join(folder, "db"))
		check(t, tb.update(t.Context(), setting("a", 1)))
		if _, err := Open(tb.path, time.Now, Options{}); !errors.Is(err, ErrInUse) {
			t.Errorf("got %v, want ErrInUse", err)
		}
		expectKeys(t, afterCrash(t, tb), "a") // the second has not touched the journal
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if info, _ := file.Info(); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v, want 0600", file.Name(), info.Mode())
			}
		}
	})
}
