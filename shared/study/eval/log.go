// Package eval replays a log of ratings through the filter, and measures the result.
//
// [ReadLog] reads a log, [Replay] runs it through package filter as the live steps would (team.go), and [Measure]
// sums up the scores.
package eval

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

const (
	maxLineBytes = 4 << 20
	// maxUsers is above any team's size. Each rating keeps every user's opinion, so memory grows with both.
	maxUsers = 1000
)

// Entry is one line of a rating log.
type Entry = wire.Entry

// WriteLog sorts the entries by time and writes them as JSON Lines.
func WriteLog(w io.Writer, entries []Entry) error {
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return writeLines(w, entries)
}

func writeLines[T any](w io.Writer, lines []T) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// ReadLog reads JSON Lines, gzipped or not, in time order.
func ReadLog(r io.Reader) ([]Entry, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("unzip the log: %w", err)
		}
		r = unzipped
	}
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	var entries []Entry
	number := 0
	users := spellings{}
	sources := spellings{}
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		entry, err := parseEntry(line)
		if err == nil && len(entries) > 0 && entry.Time.Before(entries[len(entries)-1].Time) {
			err = errors.New("it is earlier than the line before; sort the log by time")
		}
		if err != nil && lines.Err() == nil {
			return nil, domain.ErrInvalid.Errorf("line %d: %v", number, err)
		}
		entry.User = users.of(entry.User)
		entry.Alert.Source = sources.of(entry.Alert.Source)
		if len(users) > maxUsers {
			return nil, domain.ErrTooLarge.Errorf(
				"line %d: a log is replayed as one team, of at most %d users; split it by user", number, maxUsers)
		}
		entries = append(entries, entry)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, domain.ErrTooLarge.Errorf("line %d is over %d MiB; a log has one rating on each line",
			number+1, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("read the log after line %d: %w", number, err)
	case len(entries) == 0:
		return nil, domain.ErrInvalid.Errorf(`the log has no ratings; "feedme export ratings" writes one`)
	}
	return entries, nil
}

// spellings keeps the first spelling of each name, so that "Ada " in a log typed by hand is "ada".
type spellings map[string]string

func (known spellings) of(name string) string {
	key := strings.ToLower(norm.NFKC.String(text.Line(name)))
	if _, ok := known[key]; !ok {
		known[key] = name
	}
	return known[key]
}

// timeLayouts are RFC 3339 and its neighbours that databases and data frames write.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07"}

type logTime time.Time

func (t *logTime) UnmarshalText(typed []byte) error {
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, strings.Replace(string(typed), " ", "T", 1)); err == nil {
			*t = logTime(parsed)
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a time with a zone, like 2026-01-31T09:00:00Z", typed)
}

func parseEntry(line []byte) (Entry, error) {
	if !utf8.Valid(line) {
		return Entry{}, errors.New("it is not UTF-8; save the log as UTF-8")
	}
	var raw struct {
		Time  logTime `json:"time"`
		User  string  `json:"user"`
		Alert struct {
			wire.LoggedAlert
			Published logTime `json:"published"`
		} `json:"alert"`
		Rating   float64       `json:"rating"`
		Feedback wire.Feedback `json:"feedback"`
	}
	err := json.Unmarshal(line, &raw)
	e := Entry{
		Time: time.Time(raw.Time), User: raw.User, Alert: raw.Alert.LoggedAlert,
		Rating: domain.Thumb(raw.Rating), Feedback: raw.Feedback,
	}
	_, syntax := errors.AsType[*json.SyntaxError](err)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case syntax, line[0] != '{':
		return e, errors.New("it is not a whole JSON object; a log is JSON Lines, with one rating on each line")
	case mistyped != nil && mistyped.Field == "rating", err == nil && raw.Rating != 1 && raw.Rating != -1:
		return e, errors.New(`"rating" must be the number 1 or -1`)
	case mistyped != nil:
		field := strings.NewReplacer(".LoggedAlert", "", ".Alert", "").Replace(mistyped.Field)
		return e, fmt.Errorf("%q cannot be a JSON %s", field, mistyped.Value)
	case err != nil:
		return e, err
	case e.Time.IsZero(), e.User == "", e.Alert.ID == "", e.Alert.Source == "":
		return e, errors.New(`a rating needs "time", "user", and an "alert" with "id" and "source"`)
	}
	e.Alert.Published = time.Time(raw.Alert.Published)
	if len(e.Alert.Authors) == 0 && e.Alert.Author != "" {
		e.Alert.Authors = []string{e.Alert.Author}
	}
	return e, nil
}
