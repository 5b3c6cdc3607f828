package cli

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"feedme/shared/internal/text"
)

// span is a length of time that may also be given in days or weeks.
type span time.Duration

func (d *span) UnmarshalText(typed []byte) error {
	// Go reads hours at most, so days and weeks are read as hours and then multiplied.
	written := string(typed)
	hours := time.Duration(1)
	for unit, perUnit := range map[string]time.Duration{"d": 24, "w": 7 * 24} {
		if number, ok := strings.CutSuffix(string(typed), unit); ok {
			written = number + "h"
			hours = perUnit
		}
	}
	length, err := time.ParseDuration(written)
	if err != nil || length < 0 || length > 10*366*24*time.Hour/hours {
		return errors.New("give a length of time such as 30m, 12h, 2d or 1w")
	}
	*d = span(length * hours)
	return nil
}

// end is when the span ends if it starts now: nil if it was not given, and the zero time if it is 0.
func (d *span) end() *time.Time {
	switch {
	case d == nil:
		return nil
	case *d == 0:
		return &time.Time{}
	}
	return new(time.Now().Add(time.Duration(*d)))
}

// share is a fraction that may also be given as a percentage.
type share float64

func (f *share) UnmarshalText(typed []byte) error {
	number, isPercent := strings.CutSuffix(string(typed), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent {
		value /= 100
	}
	if err != nil || !(value >= 0 && value <= 1) {
		return errors.New("give a share such as 5% or 0.05")
	}
	*f = share(value)
	return nil
}

// nameList is a flag that takes names between commas and may be repeated. Given empty, it clears a list.
// As in CSV, a name in double quotes may hold a comma.
type nameList struct{ names *[]string }

func (l *nameList) UnmarshalText(typed []byte) error {
	if l.names == nil {
		l.names = &[]string{}
	}
	reader := csv.NewReader(bytes.NewReader(typed))
	reader.TrimLeadingSpace = true
	reader.LazyQuotes = true
	reader.FieldsPerRecord = -1
	lines, err := reader.ReadAll()
	if err != nil {
		return errors.New("put commas between the names, and double quotes around a name with a comma")
	}
	for _, written := range slices.Concat(lines...) {
		if name := strings.TrimSpace(written); name != "" {
			*l.names = append(*l.names, name)
		}
	}
	return nil
}

// interestList is a nameList that keeps a sentence whole.
type interestList struct{ nameList }

func (l *interestList) UnmarshalText(typed []byte) error {
	if text.IsSentence(string(typed)) {
		typed = []byte(`"` + strings.ReplaceAll(string(typed), `"`, `""`) + `"`)
	}
	return l.nameList.UnmarshalText(typed)
}
