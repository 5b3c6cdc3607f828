package feed

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"feedme/shared/internal/text"
)

var (
	// Seconds or milliseconds since 1970, bare or as Windows PowerShell writes them.
	epoch       = regexp.MustCompile(`^(?:/Date\()?(\d{10})(\d{3})?(?:\.\d+)?(?:(?:[+-]\d{4})?\)/)?$`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d))?(Z|[+-]\d{4})?$`)
	zonedDay    = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)([+-]\d\d:\d\d)$`)
	halfFirst   = regexp.MustCompile(`(?:(午後|下午|오후)|午前|上午|오전) ?([\d:]+)`)
	timeOfDay   = regexp.MustCompile(`(?i)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?:\s*([ap])\.?m\b\.?)?`)
	dateWord    = regexp.MustCompile(`\d+|[\pL\pM]+`)
	lateYear    = regexp.MustCompile(`(?:^|\s)(\d{4})$`)
)

// ParseDate reads a date in the spellings that publishers and scripts use, and returns it in UTC.
// One without a zone is taken as UTC. One that could be read in two ways, such as 03/04/2025 or a
// time in IST, is not read at all.
func ParseDate(written string) (time.Time, bool) {
	const maxLength = 100
	written = strings.TrimSpace(written)
	if written == "" || len(written) > maxLength {
		return time.Time{}, false
	}
	t := anyDate(written)
	// The first day of 1970 is how programs spell "no date". Far years are the same, or of another calendar.
	t = t.UTC()
	if t.Year() < 1900 || t.Year() > 2400 || t.Sub(time.Unix(0, 0)).Abs() < 24*time.Hour {
		return time.Time{}, false
	}
	return t, true
}

func anyDate(written string) time.Time {
	for _, layout := range []string{time.RFC3339, time.RFC1123Z, http.TimeFormat} {
		if t, err := time.Parse(layout, written); err == nil {
			return t
		}
	}
	written = strings.ReplaceAll(width.Fold.String(text.Line(withoutDamage(written))), "−", "-")
	if m := epoch.FindStringSubmatch(written); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	return looseDate(respell(written))
}

// respell rewrites the spellings in which looseDate would not find the time of day.
func respell(s string) string {
	if m := compactDate.FindStringSubmatch(s); m != nil {
		s = m[1] + "-" + m[2] + "-" + m[3]
		if m[4] != "" {
			s += " " + m[4] + ":" + m[5] + ":" + m[6] + m[7]
		}
	}
	if m := halfFirst.FindStringSubmatch(s); m != nil { // Japanese, Chinese and Korean
		half := "am"
		if m[1] != "" {
			half = "pm"
		}
		s = strings.Replace(s, m[0], m[2]+half, 1)
	}
	s = zonedDay.ReplaceAllString(s, "$1 00:00$2")
	return bracketed.ReplaceAllString(s, "") // JavaScript's "(Central European Summer Time)"
}

// looseDate reads a calendar day, then perhaps a time of day, then perhaps a zone.
func looseDate(s string) time.Time {
	calendar := s
	var zone string
	var hour, minute, second int
	if at := timeOfDay.FindStringIndex(s); at != nil {
		hour, minute, second = clock(s)
		calendar = s[:at[0]]
		zone = strings.TrimSpace(s[at[1]:])
	}
	if year := lateYear.FindString(zone); year != "" { // as date(1) puts it
		calendar += " " + year
		zone = strings.TrimSuffix(zone, year)
	}
	year, month, day := calendarDay(calendar)
	place := location(zone)
	if place == nil || month < 1 || month > 12 || hour > 23 || minute > 59 {
		return time.Time{}
	}
	t := time.Date(year, time.Month(month), day, hour, minute, second, 0, place)
	if t.Day() != day { // the month has no such day
		return time.Time{}
	}
	return t
}

// clock reads the time of day in s, on the 24-hour clock.
func clock(s string) (hour, minute, second int) {
	m := timeOfDay.FindStringSubmatch(s)
	hour = number(m[1])
	switch half := strings.ToLower(m[4]); {
	case half == "p" && hour < 12:
		hour += 12
	case half == "a" && hour == 12:
		hour = 0
	}
	return hour, number(m[2]), min(number(m[3]), 59)
}

// calendarDay reads the part of a date before the time. It returns zeros if that is unclear.
func calendarDay(s string) (year, month, day int) {
	var digits []string
	// A weekday may be in any language, and Tuesday is "mar" in three of them.
	if weekday, rest, ok := strings.Cut(s, ","); ok && !strings.ContainsAny(weekday, "0123456789") {
		s = rest
	}
	for _, word := range dateWord.FindAllString(text.Fold(s), -1) {
		if word[0] <= '9' {
			digits = append(digits, word)
		} else if named := months[word]; named != 0 {
			month = named
		}
	}
	switch {
	case month != 0 && len(digits) == 2 && len(digits[0]) == 4:
		return number(digits[0]), month, number(digits[1])
	case month != 0 && len(digits) == 2 && len(digits[1]) == 2: // RFC 822's short year
		return 1970 + (number(digits[1])+30)%100, month, number(digits[0])
	case month != 0 && len(digits) == 2:
		return number(digits[1]), month, number(digits[0])
	case len(digits) == 3 && len(digits[0]) == 4:
		return number(digits[0]), number(digits[1]), number(digits[2])
	case len(digits) == 3 && len(digits[2]) == 4:
		first, second := number(digits[0]), number(digits[1])
		dotted := strings.Contains(s, digits[0]+".") // with dots, the day is first everywhere
		if first > 12 || first == second || dotted {
			return number(digits[2]), second, first
		}
		if second > 12 {
			return number(digits[2]), first, second
		}
	}
	return 0, 0, 0
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // absent is zero
	return n
}

// months are in English, German, French, Spanish, Italian, Portuguese, Dutch, Swedish and Russian.
var months = func() map[string]int {
	all := map[string]int{}
	for i, names := range []string{
		"jan january januar janv janvier ene enero gen gennaio janeiro januari янв января",
		"feb february februar fev fevr fevrier febrero febbraio fevereiro februari фев февраля",
		"mar march marz mrz mars marzo marco mrt maart мар марта",
		"apr april avr avril abr abril aprile апр апреля",
		"may mai mayo mag maggio maio mei maj мая",
		"jun june juni juin junio giu giugno junho июн июня",
		"jul july juli juil juillet julio lug luglio julho июл июля",
		"aug august aout ago agosto augustus augusti авг августа",
		"sep sept september septembre septiembre set settembre setembro сен сентября",
		"oct october okt oktober octobre octubre ott ottobre out outubro окт октября",
		"nov november novembre noviembre novembro ноя ноября",
		"dec december dez dezember decembre dic diciembre dicembre dezembro дек декабря", //nolint:misspell // French
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = i + 1
		}
	}
	return all
}()
