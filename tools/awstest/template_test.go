//go:build aws

package awstest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"feedme/shared/host/onlambda"
	"feedme/shared/pipeline/jobs"
	"feedme/tools/template"
)

var functionNames = []string{"schedule", "poll", "classify", "deliver", "train", "api"}

func TestBinariesAreSmall(t *testing.T) {
	for _, name := range functionNames {
		info, err := os.Stat(filepath.Join("build/arm64", name, "bootstrap"))
		must(t, err)
		if t.Logf("%s: %.1f MB", name, float64(info.Size())/1e6); info.Size() > 32e6 {
			t.Errorf("%s is over 32 MB", name)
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
