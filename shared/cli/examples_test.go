package cli

import (
	"fmt"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestExamples(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	const library = "../source/examples/testdata/library"
	sh.ok("examples", "There are no examples")
	sh.exits(exitUsage, "examples add", "name a file")
	sh.exits(exitFailure, "examples add 'attacks on build tools'", "put --text before it")
	sh.pipe("%PDF-1.7").exits(exitFailure, "examples add "+library+".bib -", "this is a PDF")

	sh.ok("examples add "+library+".bib --text 'attacks, on build tools'", "Added 3 examples.")
	sh.ok("examples add "+library+".ris", "Added 0 examples. You had 2 already.")
	sh.ok("examples remove 'attacks, on build tools'")
	sh.ok("examples", "München", "C++ builds")

	var many strings.Builder
	for i := range examplesPerRequest + 1 {
		fmt.Fprintln(&many, "example", i)
	}
	sh.pipe(many.String()).ok("examples add -", "Added 501 examples.")
	if got := len(jsonOf[[]domain.Example](sh, "examples")); got != 503 {
		t.Errorf("there are %d examples", got)
	}
	sh.exits(exitFailure, "examples clear", "--yes")
	sh.ok("examples clear --yes")
	sh.ok("examples", "There are no examples")
}

func TestAStudyFailsWithoutItsModel(t *testing.T) {
	said := offline(t, exitFailure, "", "eval", sampleLog, "--meaning", t.TempDir())
	if !strings.Contains(said, "tokenizer.json") || !strings.Contains(said, "or off") {
		t.Errorf("it said: %s", said)
	}
}
