package meaning

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"feedme/shared/filter/meaning/bert"
)

// copyingCache packs the hub's one file by copying it.
func copyingCache(h *hub) cache {
	verify := func(folder string) error {
		content, err := os.ReadFile(filepath.Join(folder, PackedFile))
		if err == nil && !bytes.Equal(content, published) {
			return errors.New("damaged")
		}
		return err
	}
	pack := func(out io.WriterAt, sourceFolder string) error {
		content, err := os.ReadFile(filepath.Join(sourceFolder, h.file.Name))
		if err == nil {
			_, err = out.WriteAt(content, 0)
		}
		return err
	}
	return cache{folder: filepath.Join(h.folder, "cache"), sources: []File{h.file}, verify: verify, pack: pack, log: quiet}
}

func mustFill(t *testing.T, c cache, sourceFolder string) {
	t.Helper()
	if err := errors.Join(c.fill(t.Context(), sourceFolder), c.verify(c.folder)); err != nil {
		t.Error(err)
	}
}

func TestSeveralProcessesDownloadOnceAndKeepOnlyThePackedFile(t *testing.T) {
	h := newHub(t)
	c := copyingCache(h)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { mustFill(t, c, "") })
	}
	group.Wait()
	left, _ := filepath.Glob(filepath.Join(c.folder, "[^.]*"))
	if len(h.ranges) != 1 || len(left) != 1 {
		t.Errorf("%d downloads left %v", len(h.ranges), left)
	}
}

func TestADamagedCacheIsMadeAgain(t *testing.T) {
	c := copyingCache(newHub(t))
	mustFill(t, c, "")
	if err := os.Truncate(filepath.Join(c.folder, PackedFile), 5); err != nil {
		t.Fatal(err)
	}
	mustFill(t, c, "")
}

func TestAFailureToPackKeepsTheDownload(t *testing.T) {
	h := newHub(t)
	full := copyingCache(h)
	full.pack = func(io.WriterAt, string) error { return errors.New("no space left") }
	if err := full.fill(t.Context(), ""); err == nil {
		t.Fatal("no error")
	}
	mustFill(t, copyingCache(h), "")
	if len(h.ranges) != 1 {
		t.Errorf("downloaded %d times", len(h.ranges))
	}
}

func TestTheOperatorsFilesArePackedWithNoDownloadAndKept(t *testing.T) {
	h := newHub(t, http.NotFound)
	own := filepath.Join(t.TempDir(), h.file.Name)
	if err := os.WriteFile(own, published, 0o600); err != nil {
		t.Fatal(err)
	}
	mustFill(t, copyingCache(h), filepath.Dir(own))
	if err := h.file.verify(own); err != nil {
		t.Error(err)
	}
}

func TestAWrongFileInTheOperatorsFolderIsRefusedWithItsCause(t *testing.T) {
	for name, want := range map[string]string{PackedFile: "not a sentence model", bert.TokenizerFile: "SHA-256"} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, name), published, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(t.Context(), Setting(folder), quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAMirrorIsAskedForTheRevision(t *testing.T) {
	t.Setenv("HF_ENDPOINT", "https://mirror.example/hub/")
	want := "https://mirror.example/hub/ibm-granite/" + Name + "/resolve/" + revision + "/tokenizer.json"
	if got := SourceFiles()[0].URL; got != want {
		t.Errorf("got %s", got)
	}
}
