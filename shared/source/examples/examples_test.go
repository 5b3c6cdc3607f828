package examples

import (
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
)

func mustParse(t *testing.T, content string) Found {
	t.Helper()
	found, err := Parse([]byte(content))
	if err != nil {
		t.Fatalf("%.60q: %v", content, err)
	}
	return found
}

func titles(found Found) []string {
	var all []string
	for _, example := range found.Examples {
		all = append(all, example.Title)
	}
	return all
}

func gzipped(file []byte) string {
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(file) // a Builder takes everything
	_ = packer.Close()
	return packed.String()
}

// Every file in testdata has the same two papers.
func TestEveryFormatGivesTheSameExamplesHoweverItIsSaved(t *testing.T) {
	want := []domain.Example{
		{
			Title:   "Sleep and Memory in München: a Trial",
			Summary: "Of 200 adults, 45% slept longer & recalled more (p < 0.05).",
			URL:     "https://example.org/sleep_trial",
		},
		{Title: "Reproducible C++ builds", URL: "https://doi.org/10.1000/builds"},
	}
	for i := range want {
		want[i].ID = identify(want[i].Title, want[i].Summary)
	}
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file)
		for way, content := range map[string]string{
			"as it is":        string(file),
			"by Notepad":      "\ufeff" + strings.ReplaceAll(string(file), "\n", "\r\n"),
			"by PowerShell":   string(utf16),
			"gzipped":         gzipped(file),
			"with CR":         strings.ReplaceAll(string(file), "\n", "\r"),
			"with blank ends": "\n\n" + string(file) + "\n\n",
		} {
			got := mustParse(t, content).Examples
			if strings.HasSuffix(path, ".nbib") && len(got) == len(want) { // which has no links
				got[0].URL, got[1].URL = want[0].URL, want[1].URL
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s, saved %s:\n%q", path, way, got)
			}
		}
	}
	written, _ := CSL(want)
	if got := mustParse(t, string(written)).Examples; !slices.Equal(got, want) {
		t.Errorf("written and read again: %q", got)
	}
}

func TestTitles(t *testing.T) {
	for content, want := range map[string][]string{
		"supply-chain attacks on build tools":                                 {"supply-chain attacks on build tools"},
		"- one\n\n* two\n3. three\n3.5 mm jacks":                              {"one", "two", "three", "3.5 mm jacks"},
		"C++\nC\nC#\nc++.\nIT":                                                {"C++", "C", "C#", "IT"},
		"[PATCH] mm: fix a leak\n{braces} in Go":                              {"[PATCH] mm: fix a leak", "{braces} in Go"},
		"<details> in HTML":                                                   {"<details> in HTML"},
		"@ada (she) on compilers":                                             {"@ada (she) on compilers"},
		"Title IX, and what it changed":                                       {"Title IX, and what it changed"},
		"https://example.org/a\nwords\n-----":                                 {"words"},
		"AI safety\nAI agents\nEU law\nEU budget":                             {"AI safety", "AI agents", "EU law", "EU budget"},
		"Salt, fat, acid\nGuns, germs, steel":                                 {"Salt, fat, acid", "Guns, germs, steel"},
		"Title, and what it means\nSleep":                                     {"Title, and what it means", "Sleep"},
		"1.\tone\n2.\ttwo":                                                    {"one", "two"},
		"Title\n\"Salt, \"\"fat\"\"\"\nSleep":                                 {`Salt, "fat"`, "Sleep"},
		"My papers;\nsep=;\nJahr;Titel\n2020;Eins, zwei\n;\n2021;Drei":        {"Eins, zwei", "Drei"},
		"Journal Title,Post title\nNature,one":                                {"one"},
		"PT\tAU\tTI\tAB\nJ\t\t\"Smart\" cities\t\nJ\tReed\ttwo\t":             {`"Smart" cities`, "two"},
		"| Title | Year |\n|---|---|\n| one | 2020 |":                         {"one"},
		`{"title": "Saved", "posts": [{"title": "one"}]}`:                     {"one"},
		`{"title": "one", "abstract": "a", "references": [{"title": "two"}]}`: {"one"},
		`<!DOCTYPE html><html><title>Pocket Export</title><ul><li><a href="https://example.org/1">one</a></ul>`: {"one"},
		"北京的天气":                                      {"北京的天气"},
		`["one", "two"]`:                             {"one", "two"},
		`{"title": "one"} {"title": ["two"]}`:        {"one", "two"},
		"TY  - JOUR\nTI  - one\nTY  - JOUR\nTI  - 2": {"one", "2"},
		"TY  – JOUR\nTI\u00a0 – Pasted from Word":    {"Pasted from Word"},
		"@misc{,title={No key}}":                     {"No key"},
		"@book{a b, title={Go}, subtitle={A guide}}": {"Go: A guide"},
		`{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "title": "one"}]}`: {"one"},
		`<!DOCTYPE NETSCAPE-Bookmark-file-1><TITLE>Board</TITLE><DL><p><DT><H3>Saved</H3>
			<DT><A HREF="https://example.org/1">Salt &amp; pepper</A><DT><A HREF="https://example.org/2">https://example.org/2</A>`: {
			"Salt & pepper",
		},
	} {
		if got := titles(mustParse(t, content)); !slices.Equal(got, want) {
			t.Errorf("%.60q gave %q, want %q", content, got, want)
		}
	}
}

func TestALongLineKeepsItsTextAsTheSummary(t *testing.T) {
	abstract := strings.Repeat("word ", 100) + "end"
	if got := mustParse(t, abstract).Examples[0]; got.Summary != abstract {
		t.Errorf("got %q", got)
	}
}

func TestEntriesWithOneTitleAndOtherSummariesAreTwoExamples(t *testing.T) {
	found := mustParse(t, `[{"title": "Editorial", "abstract": "On sleep"}, {"title": "Editorial", "abstract": "On diet"}, {}]`)
	if len(found.Examples) != 2 || found.Wordless != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestLaTeX(t *testing.T) {
	for source, want := range map[string]string{
		`Fran\c{c}ois, Dvo\v r\'ak and Mart\'{\i}nez`:                    "François, Dvořák and Martínez",
		`Stra{\ss}e in Troms\o{}`:                                        "Straße in Tromsø",
		`TNF-$\alpha$ in $O(n \log n)$`:                                  `TNF-α in O(n log n)`,
		`A $5 \textbf{cure} for {\em all}~of us`:                         "A $5 cure for all of us",
		"1990--2000, ``so'' \\url{x} \\cite{y}":                          "1990–2000, “so” x",
		`{\sffamily\small Fast} \textcolor{red}{maps}\thanks{To {all}}`:  "Fast maps",
		`\href{https://a.example}{CO$_2$} and $\Delta\varphi \mapsto x$`: "CO2 and Δφ x",
		`On \${\textbackslash}mathcal\{O\}\$ notation`:                   "On O notation",
	} {
		if got := plainLaTeX(source); got != want {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
}

func TestAFileThatCannotBeReadNamesTheCause(t *testing.T) {
	for content, want := range map[string]string{
		" \n":                                            "no examples",
		"[]":                                             "no examples",
		"https://example.org/a\n10.1000/b":               "does not open links",
		`{"error": "unauthorized"}`:                      "no entry has a title",
		"// saved\n[{\"title\": \"a\"}]":                 "broken on line 1",
		`{"items": 3}`:                                   "not a list",
		"[{\"title\": \"a\"},\n{\"title\" 1}]":           "broken on line 2",
		`[{"title": "a"}, {"ti`:                          "breaks off",
		"\n@misc{b,title={B}":                            "entry “b” on line 2",
		"one\nM\xfcnchen":                                "line 2 is not UTF-8",
		"PK\x03\x04\x14\x00":                             "unpack it",
		"%PDF-1.7\n":                                     "PDF",
		"\x89PNG\r\n\x1a\n\x00":                          "not a text file",
		`{\rtf1\ansi one}`:                               "rich text",
		"%0 Journal Article\n%T One":                     "EndNote",
		"Name,Year\nOne,2020\nTwo,2021":                  "no column of titles",
		"One\t2020\nTwo\t2021":                           "no column of titles",
		"PT J\nAU Quill, A\nTI One\nER":                  "Web of Science",
		"<1>\nAccession Number\n  12\nTitle\n  One":      "Ovid",
		"1. J Soil. 2024.\n\nOne.\n\nPMID: 12 [Indexed]": "PubMed",
		"1: Quill A. One. J Soil. 2024. PMID: 12; PMCID: PMC3.":                                "PubMed",
		"Record #1 of 1\nAU: Quill A\nTI: One":                                                 "a field on each line",
		"- title: One\n  url: https://example.org":                                             "a field on each line",
		"<records><record>One</record></records>":                                              "XML",
		`{"title": "", "type": "text/x-moz-place-container", "children": [{"title": "menu"}]}`: "as HTML",
		strings.Repeat("meadows were measured for three years. Each of them was then\n", 4):    "running text",
		"<!DOCTYPE html><html><body>Sign in":                                                   "web page",
		`<?xml version="1.0"?><opml><body/>`:                                                   "OPML",
		`<?xml version="1.0"?><xml><records/>`:                                                 "not a whole RSS",
	} {
		_, err := Parse([]byte(content))
		if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestTheLimit(t *testing.T) {
	var file strings.Builder
	for i := range domain.MaxExamples {
		fmt.Fprintf(&file, "example %d\nExample %d\n", i, i)
	}
	if got := len(mustParse(t, file.String()).Examples); got != domain.MaxExamples {
		t.Errorf("got %d examples", got)
	}
	if _, err := Parse([]byte(file.String() + "one more")); !errors.Is(err, domain.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if _, err := Parse([]byte(gzipped(make([]byte, domain.MaxExampleFileBytes+1)))); !errors.Is(err, domain.ErrTooLarge) {
		t.Errorf("a small file that unpacks to too much: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		found, err := Parse(file)
		if _, refused := domain.RefusalOf(err); err != nil && !refused {
			t.Errorf("not a refusal: %v", err)
		}
		if slices.Contains(titles(found), "") {
			t.Error("an example has no title")
		}
	})
}

func TestWhatIsLeftOutOrMissingIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"@misc{a,title={one}}\n@misc{b,title={{B}\n}\n@misc{c,title={two}}":                                "entry “b” on line 2",
		`@misc{a,title={one}} @misc{b,title="B} @misc{c,title="two"}`:                                      "entry “b” on line 1",
		"title,year\none,2020\nSalt, fat,2021\ntwo,2022":                                                   "row on line 3",
		`{"total": 9, "entries": [{"title": "one"}]} {"total": 9, "entries": [{"title": "two"}]}`:          "2 of 9 entries, so it lacks 7",
		`{"total": 3, "entries": [{"title": "one"}, {"title": "no", "starred": false}, {"title": "two"}]}`: "",
	} {
		found := mustParse(t, content)
		told := strings.Join(found.Problems, " ")
		if !slices.Equal(titles(found), []string{"one", "two"}) || !strings.Contains(told, want) || want == "" && told != "" {
			t.Errorf("%q gave %+v", content, found)
		}
	}
}
