package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"feedme/shared/client"
	"feedme/shared/wire"
)

// serveUntil starts a server and returns the first match of a pattern in its output, and how to stop it.
func serveUntil(t *testing.T, data, pattern string) (found string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	exited := make(chan int)
	go func() {
		code := run(ctx, []string{"serve", "--data", data, "--listen", "127.0.0.1:0"}, &console{out: writer, err: t.Output()})
		_ = writer.Close()
		exited <- code
	}()
	for lines := bufio.NewScanner(reader); found == "" && lines.Scan(); {
		found = regexp.MustCompile(pattern).FindString(lines.Text())
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	return found, func() {
		cancel()
		if code := <-exited; code != 0 {
			t.Errorf("exit code %d", code)
		}
	}
}

func TestServeNeedsNoSetUpAndKeepsItsData(t *testing.T) {
	t.Setenv("FEEDME_OPERATOR_TOKEN", "")
	data := filepath.Join(t.TempDir(), "new", "data")
	link, stop := serveUntil(t, data, `http://\S+/signin/\S+`)
	base, _, _ := strings.Cut(link, "/signin/")
	admin, err := client.Call[wire.SignedIn](t.Context(), client.Client{BaseURL: base}, http.MethodPost, "/v1/signin", wire.SignIn{Token: path.Base(link), Name: "test"})
	stop()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(data, "*"))
	for _, name := range append(files, data) {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", name, err)
		}
	}

	advice, stop := serveUntil(t, data, `/signin/|signin-link`)
	defer stop()
	if advice != "signin-link" {
		t.Error("a later start prints a sign-in link")
	}
	t.Setenv("FEEDME_URL", "")
	operator, err := asOperator{dataFolder: dataFolder{data}}.client()
	if err != nil {
		t.Fatal(err)
	}
	if me, err := client.Call[wire.Me](t.Context(), client.Client{BaseURL: operator.BaseURL, Token: admin.Token}, http.MethodGet, "/v1/me", nil); err != nil || me.Name != firstUser {
		t.Errorf("after a restart: %+v, %v", me, err)
	}
}

func TestServeRefusesABaseURLThatWouldBreakLinks(t *testing.T) {
	for _, base := range []string{"feedme.example.com", "https://example.com/feedme", "ftp://example.com"} {
		var complaint strings.Builder
		code := run(t.Context(), []string{"serve", "--data", t.TempDir(), "--base-url", base}, &console{out: io.Discard, err: &complaint})
		if code != 2 || !strings.Contains(complaint.String(), "--base-url must be") {
			t.Errorf("%s: exit code %d, %s", base, code, &complaint)
		}
	}
}
