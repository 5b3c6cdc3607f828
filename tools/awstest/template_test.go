//go:build aws

package awstest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"feedme/shared/host/onlambda"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/outbox"
	"feedme/shared/store/queue"
	"feedme/tools/template"
)

var functionNames = []string{"schedule", "poll", "classify", "deliver", "train", "api"}

func TestBinariesAreSmall(t *testing.T) {
	for _, name := range functionNames {
		info, err := os.Stat(filepath.Join("build/arm64", name, "bootstrap"))
		must(t, err)
		if t.Logf("%s: %.1f MB", name, float64(info.Size())/1e6); info.Size() > 25e6 {
			t.Errorf("%s is over 25 MB", name)
		}
	}
}

func TestTheAlarmsMatchTheLogs(t *testing.T) {
	stack, err := template.Read(synthesized, "")
	must(t, err)
	var got []string
	for _, id := range stack.OfType("AWS::Logs::MetricFilter") {
		var filter struct{ LogGroupName, FilterPattern string }
		must(t, stack.Properties(id, &filter))
		step, _, _ := strings.Cut(filter.LogGroupName, "Logs")
		got = append(got, step+" "+filter.FilterPattern)
	}
	const pattern = `%s { $.msg = %q }`
	want := []string{
		fmt.Sprintf(pattern, "Deliver", outbox.LogFailingForAnHour),
		fmt.Sprintf(pattern, "Deliver", outbox.LogPaused),
		fmt.Sprintf(pattern, "Schedule", jobs.LogStalled),
		fmt.Sprintf(pattern, "Schedule", onlambda.LogDeadLetters),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCfnLintPasses(t *testing.T) {
	run(t, offline(t, "http://"+motoAddress, "test"), python("cfn-lint"), synthesized)
}

func TestBinariesTakeTheSampleEvents(t *testing.T) {
	s := deploy(t)
	var page events.APIGatewayV2HTTPResponse
	must(t, s.functions["api"].invoke(sample(t, "api"), &page))
	if page.StatusCode != http.StatusCreated {
		t.Errorf("api answered %+v", page)
	}
	for _, name := range queue.Names {
		var out events.SQSEventResponse
		must(t, s.functions[string(name)].invoke(sample(t, string(name)), &out))
		if out.BatchItemFailures == nil || len(out.BatchItemFailures) > 0 {
			t.Errorf("%s answered %+v", name, out)
		}
	}
}

// TestSAMReadsTheLocalTemplate does what make sam-local does, and then all that SAM can without Docker.
func TestSAMReadsTheLocalTemplate(t *testing.T) {
	const local, inside = "cdk.out/local.json", "http://feedme-moto:5000"
	moto := "http://" + motoAddress
	env, prepare := offline(t, moto, "test"), built(t, "./tools/samlocal")
	for range 2 { // each make sam-invoke runs it again
		run(t, env, prepare, synthesized, local, moto, inside)
	}
	// SAM asks PyPI for its newest version unless it has lately.
	settings := t.TempDir()
	must(t, os.WriteFile(filepath.Join(settings, "metadata.json"), fmt.Appendf(nil, `{"lastVersionCheck": %d.0}`, time.Now().Unix()), 0o600))
	env = append(env, "__SAM_CLI_APP_DIR="+settings)

	run(t, env, python("sam"), "validate", "--lint", "--template", local)
	resources := run(t, env, python("sam"), "list", "resources", "--template", local, "--output", "json")

	var found struct {
		Functions map[string]struct {
			Runtime, Bootstrap string
			Variables          map[string]string
		}
		Routes []struct{ Function, Path, Format string }
	}
	must(t, json.Unmarshal([]byte(run(t, env, python("python"), "tools/awstest/sam_finds.py", local)), &found))
	for _, name := range functionNames {
		f := found.Functions[name]
		_, err := os.Stat(f.Bootstrap)
		if err != nil || f.Runtime != "provided.al2023" || f.Variables["AWS_ENDPOINT_URL"] != inside || !strings.Contains(resources, `"`+name+`"`) {
			t.Errorf("SAM sees %s as %+v (%v)", name, f, err)
		}
	}
	if got := fmt.Sprint(found.Routes); got != "[{api $default 2.0}]" {
		t.Errorf("SAM sees the routes %s", got)
	}
}
