package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"feedme/shared/wire"
)

// use is one feature as each interface offers it. ALERT stands for an alert's id, and FILE for the user's
// configuration. Empty means that the interface lacks it.
type use struct{ name, api, page, command string }

var uses = []use{
	{"history", "/v1/alerts", "/", "history"},
	{"search", "/v1/alerts?q=xyzzy", "/?q=xyzzy", "history xyzzy"},
	{"best first", "/v1/alerts?sort=score", "/?sort=score", "history --sort score"},
	{"one alert", "/v1/alerts/ALERT", "/alerts/ALERT", "why ALERT"},
	{"a story", "/v1/alerts/ALERT/story", "", "story ALERT"},
	{"sources", "/v1/subscriptions?limit=200", "/sources", "feeds list"},
	{"destinations", "/v1/destinations", "/destinations", "destinations list"},
	{"rules", "/v1/rules?limit=200", "/rules", "rules list"},
	{"try a rule", "", "/rules/new?field=list&list=stack", "rules try hold --list stack"},
	{"a list", "/v1/lists/stack", "/lists/stack", "lists show stack"},
	{"the filter", "/v1/model", "/filter", "status"},
	{"teach", "/v1/teach?limit=3", "/teach", ""},
	{"examples", "/v1/examples", "/examples", "examples list"},
	{"the team", "/v1/users?limit=200", "/team", "users list"},
	{"the audit log", "/v1/audit", "/team/audit", "audit"},
	{"settings", "/v1/me", "/settings", "settings show"},
	{"export OPML", "/v1/opml", "/sources/export", "export opml"},
	{"export YAML", "", "", "export config"},
	{"plan YAML", "", "", "apply --dry-run FILE"},
}

// timeInterfaces prints a table of how long each use takes the first user.
func (s *server) timeInterfaces(ctx context.Context) error {
	browser, err := s.signIn(ctx)
	if err != nil {
		return fmt.Errorf("signing in: %w", err)
	}
	fill, err := s.placeholders(ctx)
	if err != nil {
		return err
	}
	interfaces := []func(what string) error{
		func(path string) error {
			_, err := s.users[0].Raw(ctx, http.MethodGet, path, nil)
			return err
		},
		func(path string) error { return visit(ctx, browser, http.MethodGet, s.operator.BaseURL+path) },
		func(command string) error {
			_, err := s.command(ctx, command)
			return err
		},
	}
	fmt.Printf("  %-28s %8s %8s %8s\n", "median ms", "API", "page", "command")
	for _, u := range uses {
		fmt.Printf("  %-28s", u.name)
		for i, what := range []string{u.api, u.page, u.command} {
			if what == "" {
				fmt.Printf(" %8s", "")
				continue
			}
			took, err := median(func() error { return interfaces[i](fill.Replace(what)) })
			if err != nil {
				return fmt.Errorf("%s: %w", what, err)
			}
			fmt.Printf(" %8.1f", took.Seconds()*1000)
		}
		fmt.Println()
	}
	return nil
}

func (s *server) placeholders(ctx context.Context) (*strings.Replacer, error) {
	items, err := s.latest(ctx, 1)
	if err != nil {
		return nil, err
	}
	config, err := s.command(ctx, "export config")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(s.data, "config.yaml")
	return strings.NewReplacer("ALERT", items[0].ID, "FILE", file), os.WriteFile(file, config, 0o600)
}

func median(do func() error) (time.Duration, error) {
	took := make([]time.Duration, 5)
	for i := range took {
		start := time.Now()
		if err := do(); err != nil {
			return 0, err
		}
		took[i] = time.Since(start)
	}
	slices.Sort(took)
	return took[len(took)/2], nil
}

// signIn returns a browser that is signed in as the first user.
func (s *server) signIn(ctx context.Context) (*http.Client, error) {
	link, err := s.users[0].SignInLink(ctx, wire.SignInRequest{User: "user0"})
	if err != nil {
		return nil, err
	}
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	browser := &http.Client{Jar: jar}
	return browser, visit(ctx, browser, http.MethodPost, link.URL)
}

func visit(ctx context.Context, browser *http.Client, method, address string) error {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return err
	}
	return expectOK(browser, request)
}

func expectOK(sender *http.Client, request *http.Request) error {
	response, err := sender.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the page answered %s", response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// command runs the command line as the first user, and returns what it printed.
func (s *server) command(ctx context.Context, line string) ([]byte, error) {
	command := exec.CommandContext(ctx, *binary, strings.Fields(line)...)
	command.Env = append(os.Environ(),
		"FEEDME_URL="+s.operator.BaseURL, "FEEDME_TOKEN="+s.users[0].Token, "FEEDME_WEBHOOK_URL=http://127.0.0.1:9/")
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("feedme %s: %w: %s", line, err, &complaint)
	}
	return output, nil
}
