package cli

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"feedme/shared/study/analyze"
	"feedme/shared/study/eval"
)

const sampleLog = "../study/eval/testdata/sample.jsonl"

// offline runs a command that needs no server, checks its exit code, and returns all that it said.
func offline(t *testing.T, code int, input string, args ...string) string {
	t.Helper()
	var said strings.Builder
	if got := run(t.Context(), args, &console{strings.NewReader(input), &said, &said}); got != code {
		t.Fatalf("feedme %v: exit code %d, want %d:\n%s", args, got, code, &said)
	}
	return said.String()
}

func wantSVG(t *testing.T, path string, labels ...string) {
	t.Helper()
	var svg struct {
		Level   []string `xml:"g>text"`
		Rotated []string `xml:"g>g>text"`
	}
	data, _ := os.ReadFile(path)
	err := xml.Unmarshal(data, &svg)
	texts := append(svg.Level, svg.Rotated...)
	for _, label := range labels {
		if !slices.Contains(texts, label) {
			t.Errorf("%s lacks %q: %q, %v", filepath.Base(path), label, texts, err)
		}
	}
}

func TestEvalWritesItsReportScoresAndPlot(t *testing.T) {
	scores, plot := filepath.Join(t.TempDir(), "scores.jsonl"), filepath.Join(t.TempDir(), "plot.svg")
	said := offline(t, 0, "", "eval", sampleLog, "--json", "--closed-loop", "--judge", "cnb", "--miss-budget", "0.1", "--scores", scores, "--plot", plot)
	var report eval.Report
	if err := json.Unmarshal([]byte(said), &report); err != nil || report.Ratings != 240 || !report.ClosedLoop || report.Judge != "cnb" || report.MissBudget != 0.1 {
		t.Errorf("%s\n%v", said, err)
	}
	if lines, _ := os.ReadFile(scores); strings.Count(string(lines), "\n") != 240 {
		t.Errorf("the scores are %s", lines)
	}
	wantSVG(t, plot, "feedme", "pnb", "Noise cut (%)")
}

func TestAnalyzeDrawsNamesAsText(t *testing.T) {
	log, _ := os.ReadFile(sampleLog)
	graph, plot := filepath.Join(t.TempDir(), "graph.svg"), filepath.Join(t.TempDir(), "plot.svg")
	said := offline(t, 0, strings.ReplaceAll(string(log), "time_on_page_ms", "<script>&"), "analyze", "-", "--json", "--graph", graph, "--plot", plot)
	var study analyze.Study
	if err := json.Unmarshal([]byte(said), &study); err != nil || study.Target != "likes" {
		t.Errorf("%s\n%v", said, err)
	}
	wantSVG(t, graph, "likes", "<script>&")
	wantSVG(t, plot, "GM_causal", "+ explicit")
}

func TestStudiesRefuseMistakenOptions(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(log, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"such as 0.05 for 5%":     {"eval", log, "--miss-budget", "5"},
		"such as 0.1 for 10%":     {"eval", log, "--rated-share", "NaN"},
		"cannot be negative":      {"analyze", log, "--delay=-1h"},
		"is the log itself":       {"eval", log, "--scores", log},
		"name another file to wr": {"analyze", log, "--graph", log},
	} {
		if said := offline(t, 2, "", args...); !strings.Contains(said, want) {
			t.Errorf("%v said %q, want %q", args, said, want)
		}
	}
}
