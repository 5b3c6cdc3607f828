package journal

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var start = Mark{Salt: 7, Last: 100}

func create(t *testing.T) (j *Journal, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "db")
	j, _, err := Open(path, start, false)
	must(t, err)
	t.Cleanup(func() { must(t, j.Close()) })
	return j, path
}

func appendAll(t *testing.T, j *Journal, payloads ...string) {
	t.Helper()
	for _, payload := range payloads {
		must(t, j.Append([]byte(payload)))
	}
}

func expect(t *testing.T, path string, after Mark, want string) {
	t.Helper()
	folder := t.TempDir() // Open changes the files
	must(t, os.CopyFS(folder, os.DirFS(filepath.Dir(path))))
	j, found, err := Open(filepath.Join(folder, "db"), after, true)
	must(t, err)
	must(t, j.Close())
	payloads := slices.Concat(found.Earlier, found.Later)
	if got := string(bytes.Join(payloads, []byte(" "))); got != want {
		t.Errorf("recovered %q after %v, want %q", got, after, want)
	}
}

func TestOpenFindsWhatFollowsTheMark(t *testing.T) {
	j, path := create(t)
	appendAll(t, j, "a", "b", "c")
	first := j.Switch()
	appendAll(t, j, "d")
	expect(t, path, start, "a b c d")
	second := j.Switch()
	appendAll(t, j, "e") // over a, and before b and c

	expect(t, path, first, "d e")
	expect(t, path, second, "e")
	expect(t, path, start, "")
	expect(t, path, Mark{Salt: start.Salt + 1, Last: first.Last}, "")
}

func TestATornRecordIsLeftOut(t *testing.T) {
	j, path := create(t)
	appendAll(t, j, "whole")
	wholeBytes := j.Size()
	appendAll(t, j, "torn")
	name := j.current.Name()
	content, err := os.ReadFile(name)
	must(t, err)
	for at := wholeBytes; at < len(content); at++ {
		must(t, os.WriteFile(name, content[:at], 0o600))
		expect(t, path, start, "whole")
		damaged := bytes.Clone(content)
		damaged[at] ^= 0x80
		must(t, os.WriteFile(name, damaged, 0o600))
		expect(t, path, start, "whole")
	}
}

func TestTheNextRecordReplacesOneWhoseSyncFailed(t *testing.T) {
	j, path := create(t)
	appendAll(t, j, "a")
	before := *j
	appendAll(t, j, "failed")
	*j = before
	switched := j.Switch()
	appendAll(t, j, "b", "c")
	expect(t, path, start, "a b c")
	expect(t, path, switched, "b c")
}

func TestAJournalGoesOnWhereItEnded(t *testing.T) {
	crashed, path := create(t)
	appendAll(t, crashed, "a")
	switched := crashed.Switch()
	appendAll(t, crashed, "b")

	j, found, err := Open(path, start, false)
	must(t, err)
	defer j.Close()
	if len(found.Earlier) != 1 || len(found.Later) != 1 || found.Switched != switched {
		t.Errorf("found %+v, want a record before %v and one after", found, switched)
	}
	appendAll(t, j, "c")
	expect(t, path, start, "a b c")
	j.Switch()
	appendAll(t, j, "d")
	expect(t, path, switched, "b c d")
}

func TestRecordsBeyondAGapNeverComeBack(t *testing.T) {
	crashed, path := create(t)
	appendAll(t, crashed, "a", "b")
	older := Mark{Salt: start.Salt, Last: start.Last - 1}

	j, _, err := Open(path, older, false)
	must(t, err)
	defer j.Close()
	appendAll(t, j, "z")
	expect(t, path, older, "z")
}
