package rule

import (
	"strings"
	"testing"
)

func TestAFailureCallsAMissingValueMissing(t *testing.T) {
	variables := map[string]any{"body": map[string]any{"result": "failed"}}
	for source, want := range map[string]string{
		`body.job.name`:          "cannot fetch name from a missing value",
		`body.job + body.result`: "a missing value + string",
	} {
		expression, err := CompileExpression(source, variables)
		if err != nil {
			t.Fatal(err)
		}
		_, err = expression.Run(variables)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s fails with %v, want %q", source, err, want)
		}
	}
}
