package journal

import (
	"bytes"
	"os"
	"path/filepath"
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
	j, err := Create(path, start, false)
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
	payloads, _, err := Recover(path, after)
	must(t, err)
	if got := string(bytes.Join(payloads, []byte(" "))); got != want {
		t.Errorf("recovered %q after %v, want %q", got, after, want)
	}
}

func TestRecoverFindsWhatFollowsTheMark(t *testing.T) {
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
	name := namesOf(path)[0]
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
	j.Switch()
	appendAll(t, j, "b", "c")
	expect(t, path, start, "a b c")
}
