package web

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"feedme/shared/internal/text"
)

var functions = template.FuncMap{
	"asset":     assetPath,
	"count":     text.Plural[int],
	"count64":   text.Plural[int64],
	"label":     labelOf,
	"kinds":     func() []choice { return kinds },
	"percent":   percent,
	"sentence":  sentence,
	"chance":    chance,
	"webLink":   webLink,
	"shellWord": shellWord,
	"shorten":   text.Shorten,
	"join":      strings.Join,
	"commas":    commas,
	"has":       slices.Contains[[]string],
	"list":      func(members ...string) []string { return members },
}

// smallShare is the least share that rounds to 10.0%.
const smallShare = 0.0995

// percent writes a share, with a decimal only where it is small.
func percent(share float64) string {
	if share < smallShare {
		return fmt.Sprint(text.RoundPercent(share, 1), "%")
	}
	return text.Percent(share, 0)
}

// chance writes a score as percent does, but never as a certainty.
func chance(score float64) string {
	if score < smallShare {
		return text.Chance(score, 1)
	}
	return text.Chance(score, 0)
}

// sentence turns the text of an error into a sentence.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + "."
}

// webLink returns an alert's link if it leads to a web page, and otherwise nothing.
func webLink(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return ""
	}
	return address
}

// shellWord quotes text for a command that the user is invited to paste.
func shellWord(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// moment is a time on the user's wall clock.
type moment struct {
	time.Time
	now time.Time
}

// At puts a time on the user's wall clock.
func (v *visit) At(t time.Time) moment {
	return moment{Time: v.User.Settings.Local(t), now: v.User.Settings.Local(v.Now())}
}

// Brief says how long ago a recent moment was, and gives the date of any other.
func (m moment) Brief() string {
	switch ago := m.now.Sub(m.Time); {
	case ago.Abs() < time.Minute:
		return "just now"
	case ago > 0 && ago < time.Hour:
		return fmt.Sprintf("%d min ago", int(ago.Minutes()))
	case ago > 0 && ago < 24*time.Hour:
		return fmt.Sprintf("%d h ago", int(ago.Hours()))
	case m.Year() == m.now.Year() || ago.Abs() < 60*24*time.Hour:
		return m.Format("2 Jan, 15:04")
	default:
		return m.Format("2 Jan 2006")
	}
}
