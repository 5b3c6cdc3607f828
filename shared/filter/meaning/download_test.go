package meaning

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var published = bytes.Repeat([]byte("0123456789"), 10_000)

// A hub publishes one file. Its answers are taken in turn, and after them it behaves.
type hub struct {
	file    File
	folder  string
	mutex   sync.Mutex
	answers []http.HandlerFunc
	ranges  []string // of each request
}

func newHub(t *testing.T, answers ...http.HandlerFunc) *hub {
	h := &hub{folder: t.TempDir(), answers: answers}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	hash := fmt.Sprintf("%x", sha256.Sum256(published))
	h.file = File{Name: "weights", URL: server.URL, Size: int64(len(published)), SHA256: hash}
	return h
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.ranges = append(h.ranges, r.Header.Get("Range"))
	if len(h.ranges) <= len(h.answers) {
		h.answers[len(h.ranges)-1](w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(published))
}

func (h *hub) expectFailure(t *testing.T, want string) {
	t.Helper()
	if err := h.file.Download(t.Context(), h.folder, quiet); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
	if _, err := os.Stat(filepath.Join(h.folder, h.file.Name)); err == nil {
		t.Fatal("a failed download has the file's name")
	}
}

func (h *hub) expectSuccess(t *testing.T, ranges ...string) {
	t.Helper()
	if err := h.file.Download(t.Context(), h.folder, quiet); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(filepath.Join(h.folder, h.file.Name))
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !bytes.Equal(content, published) || !slices.Equal(h.ranges, ranges) {
		t.Errorf("got %d bytes from requests for %q, want %q", len(content), h.ranges, ranges)
	}
}

func breakOff(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(published)))
	_, _ = w.Write(published[:40_000])
}

func TestADownloadGoesOnWhereItBrokeOff(t *testing.T) {
	h := newHub(t, breakOff)
	h.expectFailure(t, "unexpected EOF")
	h.expectSuccess(t, "", "bytes=40000-")
}

func TestADownloadStartsOverIfTheServerIgnoresTheRange(t *testing.T) {
	h := newHub(t, breakOff, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(published) })
	h.expectFailure(t, "unexpected EOF")
	h.expectSuccess(t, "", "bytes=40000-")
}

func TestARefusalOrAWrongFileIsNotKept(t *testing.T) {
	captivePortal := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in to the Wi-Fi") }
	h := newHub(t, http.NotFound, captivePortal)
	h.expectFailure(t, "404")
	h.expectFailure(t, "SHA-256")
	h.expectSuccess(t, "", "", "")
}

func TestADamagedFileIsFetchedAgain(t *testing.T) {
	h := newHub(t)
	h.expectSuccess(t, "")
	if err := os.Truncate(filepath.Join(h.folder, h.file.Name), 5); err != nil {
		t.Fatal(err)
	}
	h.expectSuccess(t, "", "")
}
