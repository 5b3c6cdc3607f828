package eval

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

const (
	firstLine  = `{"time":"2026-01-05T09:00:00Z","user":"zoé","alert":{"id":"a1","source":"news","title":"Rain","author":"Bo"},"rating":1,"feedback":{"likes":4,"readable":true,"novel":null,"topics":["weather"]}}`
	secondLine = `{"time":"2026-01-05T10:00:00Z","user":"zoé","alert":{"id":"a2","source":"news"},"rating":-1}`
	twoLines   = firstLine + "\n" + secondLine + "\n"
)

func zipped(s string) string {
	var b strings.Builder
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s) // a Builder cannot fail
	w.Close()
	return b.String()
}

func TestReadsALogHoweverItWasSaved(t *testing.T) {
	at := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	want := []Entry{
		{Time: at, User: "zoé", Alert: wire.LoggedAlert{Alert: domain.Alert{ID: "a1", Source: "news", Title: "Rain", Authors: []string{"Bo"}}, Author: "Bo"}, Rating: domain.Up,
			Feedback: wire.Feedback{Values: map[string]float64{"likes": 4, "readable": 1}, Topics: []string{"weather"}}},
		{Time: at.Add(time.Hour), User: "zoé", Alert: wire.LoggedAlert{Alert: domain.Alert{ID: "a2", Source: "news"}}, Rating: domain.Down, Feedback: wire.Feedback{}},
	}
	var written strings.Builder
	if err := WriteLog(&written, []Entry{want[1], want[0]}); err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoLines)
	for name, log := range map[string]string{
		"plain":              twoLines,
		"by WriteLog":        written.String(),
		"gzipped":            zipped(twoLines),
		"by Notepad":         "\uFEFF" + firstLine + "\r\n\r\n" + secondLine,
		"by PowerShell":      utf16,
		"by a data frame":    strings.NewReplacer("T09:00:00Z", " 09:00:00.000+00:00", `"rating":1`, `"rating":1.0`).Replace(twoLines),
		"in other zones":     strings.NewReplacer("T09:00:00Z", "T11:00:00+0200", "T10:00:00Z", " 05:00:00-05").Replace(twoLines),
		"with names retyped": firstLine + "\n" + strings.NewReplacer("zoé", "Zoe\u0301 ", "news", "NEWS").Replace(secondLine),
	} {
		got, err := ReadLog(strings.NewReader(log))
		for i := range got {
			got[i].Time = got[i].Time.UTC()
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	second := func(old, with string) string { return firstLine + "\n" + strings.Replace(secondLine, old, with, 1) }
	var crowd strings.Builder
	for i := range maxUsers + 1 {
		crowd.WriteString(strings.Replace(secondLine, "zoé", fmt.Sprint(i), 1) + "\n")
	}
	for want, log := range map[string]string{
		"the log has no ratings":                     "\n",
		"line 1: it is not a whole JSON object":      "[" + firstLine + "]",
		"line 2: it is not a whole JSON object":      twoLines[:len(twoLines)-9],
		`line 2: "rating" must be the number 1 or`:   second("-1}", "1.5}"),
		`line 2: "alert.id" cannot be a JSON number`: second(`"a2"`, "2"),
		"line 2: a rating needs":                     second(`"user"`, `"who"`),
		"line 2: it is earlier":                      second("T10", "T08"),
		`"2026-01-05T10:00:00" is not a time with a`: second("Z", ""),
		"line 2: it is not UTF-8":                    second("é", "\xe9"),
		`line 2: feedback "likes" must be a number`:  second("-1}", `-1,"feedback":{"likes":"yes"}}`),
		"line 2 is over 4 MiB":                       second("a2", strings.Repeat("x", maxLineBytes)),
		"unexpected EOF":                             zipped(twoLines)[:90],
		"line 1001: a log is replayed as one team":   crowd.String(),
	} {
		if _, err := ReadLog(strings.NewReader(log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Whatever the reader accepts can be replayed and measured.
func FuzzReadLog(f *testing.F) {
	f.Add([]byte(twoLines))
	f.Add([]byte(zipped(twoLines)))
	f.Add([]byte(strings.NewReplacer(`"likes":4`, `"likes":-1e308,"time_on_page_ms":1e308`, `"title"`, `"private":true,"attributes":{"":[""],"n":1},"title"`).Replace(twoLines)))
	f.Fuzz(func(t *testing.T, data []byte) {
		log, err := ReadLog(bytes.NewReader(data))
		if err != nil {
			return
		}
		scored, err := Replay(t.Context(), log, DefaultOptions())
		if err == nil {
			err = WriteScores(io.Discard, scored)
		}
		if err != nil || Measure(scored, DefaultOptions()).Ratings != len(log) {
			t.Fatalf("%d ratings: %v", len(log), err)
		}
	})
}
