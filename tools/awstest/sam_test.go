//go:build aws

package awstest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"feedme/shared/client"
	"feedme/shared/wire"
	"feedme/tools/template"
)

// invocation is what SAM would start a container with.
type invocation struct {
	Name, Runtime, Architecture, Bootstrap string

	Layers    []string
	Variables map[string]string
	Event     json.RawMessage
}

// containers stands in for Docker: it runs the binary that SAM names, with nothing but what SAM gives it.
func containers(t *testing.T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in invocation
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			t.Error(err)
			return
		}
		architecture := strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1)
		if in.Runtime != "provided.al2023" || in.Architecture != architecture {
			t.Errorf("SAM would run %s on %s, %s", in.Name, in.Runtime, in.Architecture)
		}
		f := &function{T: t, name: in.Name, bootstrap: in.Bootstrap, layer: strings.Join(in.Layers, "")}
		f.Environment.Variables = in.Variables
		var answer json.RawMessage
		if err := f.invoke(in.Event, &answer); err != nil {
			t.Error(err)
		}
		_, _ = w.Write(answer) // SAM reports a short answer
	}
}

// samTargets returns the environment and the arguments under which make runs the sam-* targets here.
func samTargets(t *testing.T) (env, args []string) {
	docker := httptest.NewServer(containers(t))
	t.Cleanup(docker.Close)
	// SAM asks PyPI for its newest version unless it has lately.
	settings := t.TempDir()
	checked := fmt.Appendf(nil, `{"lastVersionCheck": %d.0}`, time.Now().Unix())
	must(t, os.WriteFile(filepath.Join(settings, "metadata.json"), checked, 0o600))

	env = append(os.Environ(), "FEEDME_TEST_RUNTIME="+docker.URL, "__SAM_CLI_APP_DIR="+settings,
		"FEEDME_TABLE=from-the-shell") // which must not reach a function
	_, port, _ := net.SplitHostPort(motoAddress)
	return env, []string{
		"--silent", "TOOLS=" + tool(""), "DOCKER=true", "SAM_PORT=" + port, "SAM_SERVICES=http://localhost:" + port,
		"SAM=" + python("python") + " tools/awstest/sam_without_docker.py",
	}
}

func TestTheSAMTargets(t *testing.T) {
	env, args := samTargets(t)
	for range 2 { // each of the other targets runs it again
		run(t, env, "make", append(args, "sam-local")...)
	}
	args = append(args, "--assume-old=sam-local")

	for _, c := range []struct{ function, shows string }{
		{"schedule", "poll: 1"},
		{"poll", "classify: 1"},
		{"deliver", "An alert to deliver and rate: Delivered"},
		{"classify", "Something for classify to decide: "},
		{"train", "Delivered, rated up"},
		{"api", "/signin/"},
	} {
		if out := run(t, env, "make", append(args, "sam-invoke", "FUNCTION="+c.function)...); !strings.Contains(out, c.shows) {
			t.Errorf("%s does not show %q in %s", c.function, c.shows, out)
		}
	}

	address := freeAddresses(1)[0]
	_, port, _ := net.SplitHostPort(address)
	api := exec.Command("make", append(args, "sam-api", "ARGS=--port="+port)...)
	api.Env = env
	stop, err := serve(api, address)
	must(t, err)
	defer stop()

	operator := client.Client{BaseURL: "http://" + address, Token: template.LocalToken}
	ada, err := client.Call[wire.User](t.Context(), operator, http.MethodPost, "/v1/users", wire.NewUser{Name: "Ada"})
	if err != nil || ada.Token == "" {
		t.Errorf("through SAM's API, a new user is %+v (%v)", ada, err)
	}
	page, err := client.Client{BaseURL: operator.BaseURL}.Raw(t.Context(), http.MethodGet, "/openapi.json", nil)
	if err != nil || !json.Valid(page) {
		t.Errorf("through SAM's API, the OpenAPI document is %.100s (%v)", page, err)
	}
}
