package client

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

func serve(t *testing.T, handler http.HandlerFunc) Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{BaseURL: server.URL}
}

func TestTheClientLinksNoneOfTheServer(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}").Output()
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Sorted(strings.FieldsSeq(string(listed)))
	want := []string{"feedme/shared/client", "feedme/shared/domain", "feedme/shared/wire", "github.com/cenkalti/backoff/v5"}
	if !slices.Equal(got, want) {
		t.Errorf("the client links %v, want %v", got, want)
	}
}

func TestOnlyAGatewaysRefusalIsRetried(t *testing.T) {
	const gateway = `{"message":"Too Many Requests"}`
	for name, c := range map[string]struct {
		status, failures int
		body, retryAfter string
		wantTries        int
		wantError        string
	}{
		"throttled":          {429, 2, gateway, "0", 3, ""},
		"unavailable":        {503, 1, "<html>", "0", 2, ""},
		"always throttled":   {429, 99, gateway, "0", maxTries, "too busy (429"},
		"asked to wait long": {503, 99, gateway, "3600", 1, "too busy (503"},
		"may have been done": {504, 1, gateway, "0", 1, "try again"},
		"FeedMe's own":       {503, 1, `{"detail":"send it again"}`, "0", 1, "send it again"},
		"another site":       {404, 1, "<html>", "0", 1, "check that this is FeedMe's address"},
	} {
		t.Run(name, func(t *testing.T) {
			tries := 0
			api := serve(t, func(w http.ResponseWriter, r *http.Request) {
				tries++
				if tries > c.failures {
					_, _ = io.Copy(w, r.Body)
					return
				}
				w.Header().Set("Retry-After", c.retryAfter)
				http.Error(w, c.body, c.status)
			})
			token, err := api.CreateToken(t.Context(), wire.Named{Name: "ci"})
			if tries != c.wantTries {
				t.Errorf("%d tries, want %d", tries, c.wantTries)
			}
			if c.wantError == "" && (err != nil || token.Name != "ci") {
				t.Errorf("got %+v, %v", token, err)
			}
			if c.wantError != "" && !strings.Contains(fmt.Sprint(err), c.wantError) {
				t.Errorf("got %v, want %q", err, c.wantError)
			}
		})
	}
}

func TestARefusalKeepsItsKind(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf(`{"code":"not-found","detail":%q}`, r.URL.EscapedPath()), http.StatusNotFound)
	})
	err := api.DeleteRule(t.Context(), "a/b?c")
	if !errors.Is(err, domain.ErrNotFound) || err.Error() != "/v1/rules/a%2Fb%3Fc" {
		t.Errorf("got %v", err)
	}
}

func TestAListFollowsItsPagesToTheLimit(t *testing.T) {
	var asked []string
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.RawQuery)
		fmt.Fprintf(w, `{"items":[{},{}],"next":"c%d"}`, len(asked))
	})
	items, err := api.History(t.Context(), wire.HistoryFilter{Text: "a&b"}, ListOptions{Limit: 4})
	want := []string{"q=a%26b&limit=4", "q=a%26b&cursor=c1&limit=2"}
	if err != nil || len(items) != 4 || !slices.Equal(asked, want) {
		t.Errorf("got %d items and %v after asking %v", len(items), err, asked)
	}
}
