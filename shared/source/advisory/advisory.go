// Package advisory finds the CVE ids and the CVSS score that an alert states, so that rules can test them.
package advisory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
)

// maxIDs keeps a monthly bulletin's list within the room that attributes have.
const maxIDs = 50

// Annotate adds the attributes cve, a list of ids, and cvss, the highest score. It leaves alone an attribute
// that the source has set itself.
func Annotate(alert domain.Alert) domain.Alert {
	content := alert.Title + "\n" + cmp.Or(alert.Text, alert.Summary)
	found := map[string]domain.Value{}
	if ids := cveIDs(content); len(ids) > 0 {
		found["cve"] = domain.List(ids...)
	}
	if score, stated := highestScore(content); stated {
		found["cvss"] = domain.Number(score)
	}
	if len(found) > 0 {
		maps.Copy(found, alert.Attributes)
		alert.Attributes = found
	}
	return alert
}

// mentions returns a short stretch of text from each place where a word stands, in upper or in lower case.
// Searching for the word first spares nearly all alerts the regular expressions.
func mentions(content, word string) []string {
	const stretch = 80
	var found []string
	for _, spelling := range []string{word, strings.ToLower(word)} {
		rest := content
		for {
			start := strings.Index(rest, spelling)
			if start < 0 {
				break
			}
			found = append(found, rest[start:min(len(rest), start+stretch)])
			rest = rest[start+len(word):]
		}
	}
	return found
}

// cveID allows the dashes that word processors put in place of a hyphen.
var cveID = regexp.MustCompile(`^(?i)CVE\p{Pd}(\d{4})\p{Pd}(\d{4,19})`)

func cveIDs(content string) []string {
	var ids []string
	for _, mention := range mentions(content, "CVE") {
		parts := cveID.FindStringSubmatch(mention)
		if parts == nil {
			continue
		}
		if id := "CVE-" + parts[1] + "-" + parts[2]; !slices.Contains(ids, id) && len(ids) < maxIDs {
			ids = append(ids, id)
		}
	}
	return ids
}

// cvssScore reads "CVSS 9.8" or "CVSS v3.1 base score of 7.5". Its groups are the version, the words between,
// the number, and what follows that.
var cvssScore = regexp.MustCompile(`^(?i)CVSS(\s?v\s?[234](?:\.[01x])?|[ :]?[234]\.[01x]|[234])?` +
	`((?:[\s:=(\-–]|base|scores?|of|is|rating|severity|overall)+)(\d{1,2}(?:\.\d)?)(\d|\.\d|/[A-Z]|)`)

var cvssVersions = []string{"2.0", "3.0", "3.1", "4.0"}

func highestScore(content string) (highest float64, stated bool) {
	for _, mention := range mentions(content, "CVSS") {
		if score, ok := scoreIn(mention); ok {
			highest = max(highest, score)
			stated = true
		}
	}
	return highest, stated
}

func scoreIn(mention string) (float64, bool) {
	parts := cvssScore.FindStringSubmatch(mention)
	if parts == nil {
		return 0, false
	}
	version := parts[1]
	between := parts[2]
	number := parts[3]
	after := parts[4]
	calledScore := strings.Contains(strings.ToLower(between), "score")
	mayBeVersion := version == "" && (slices.Contains(cvssVersions, number) || len(number) == 1)
	if after != "" || (mayBeVersion && !calledScore) {
		return 0, false
	}
	score, err := strconv.ParseFloat(number, 64)
	return score, err == nil && score <= 10
}
