package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"feedme/shared/host/hosttest"
)

// shell runs commands as someone with a home folder of their own, against a whole deployment.
type shell struct {
	*hosttest.App
	t     *testing.T
	stdin string
}

func newShell(t *testing.T) *shell {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"URL", "TOKEN", "OPERATOR_TOKEN", "INBOX_TOKEN", "DATA", "AS"} {
		t.Setenv("FEEDME_"+name, "")
	}
	return &shell{App: hosttest.New(t), t: t}
}

// become makes a user, whose token and the operator's are then in the environment.
func (sh *shell) become(name string) hosttest.User {
	user := sh.User(name)
	sh.t.Setenv("FEEDME_URL", sh.URL)
	sh.t.Setenv("FEEDME_TOKEN", user.Token)
	sh.t.Setenv("FEEDME_OPERATOR_TOKEN", sh.Operator.Client.Token)
	return user
}

var shellWords = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

func splitWords(line string) []string {
	words := shellWords.FindAllString(line, -1)
	for i, word := range words {
		if word[0] == '\'' || word[0] == '"' {
			words[i] = word[1 : len(word)-1]
		}
	}
	return words
}

// pipe gives the next command its input.
func (sh *shell) pipe(input string) *shell {
	sh.stdin = input
	return sh
}

// exits runs a command line, and returns its output after checking its code and that it said each of want.
func (sh *shell) exits(code int, line string, want ...string) string {
	sh.t.Helper()
	var out, errs strings.Builder
	got := run(sh.t.Context(), splitWords(line), &console{strings.NewReader(sh.stdin), &out, &errs})
	sh.stdin = ""
	sh.Drain()
	sh.SetClock(sh.Now().Add(time.Second))
	said := out.String() + errs.String()
	if got != code {
		sh.t.Fatalf("feedme %s: exit code %d, want %d:\n%s", line, got, code, said)
	}
	for _, phrase := range want {
		if !strings.Contains(strings.Join(strings.Fields(said), " "), phrase) {
			sh.t.Errorf("feedme %s did not say %q:\n%s", line, phrase, said)
		}
	}
	return out.String()
}

func (sh *shell) ok(line string, want ...string) string {
	sh.t.Helper()
	return sh.exits(0, line, want...)
}

func jsonOf[T any](sh *shell, line string) (result T) {
	sh.t.Helper()
	sh.Must(json.Unmarshal([]byte(sh.ok(line+" --json")), &result))
	return result
}

// site serves a feed of two entries at any path that ends in .xml, and a page that names /blog.xml at /.
func (sh *shell) site() *hosttest.Receiver {
	site := sh.Receiver()
	site.Answer(func(w http.ResponseWriter, r *http.Request) {
		name, isFeed := strings.CutSuffix(r.URL.Path[1:], ".xml")
		switch {
		case isFeed:
			fmt.Fprintf(w, `<rss><channel><title>%[1]s</title>
				<item><title>Newer in %[1]s</title><link>https://example.org/%[1]s/2</link></item>
				<item><title>Older in %[1]s</title><link>https://example.org/%[1]s/1</link></item></channel></rss>`, name)
		case name == "":
			fmt.Fprint(w, `<html><link rel="alternate" type="application/rss+xml" href="/blog.xml">`)
		default:
			http.NotFound(w, r)
		}
	})
	return site
}
