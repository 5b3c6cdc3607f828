// Package advisory finds the CVE ids and the CVSS score that an alert states, so that rules can test them.
package advisory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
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

// maxMentions bounds the time that one text can take.
const maxMentions = 1000

// mentions returns where a word stands, in upper case, in lower case or capitalised.
// Searching for the word first spares nearly all alerts the regular expressions.
func mentions(content, word string) []int {
	var found []int
	lower := strings.ToLower(word)
	for _, spelling := range []string{word, lower, word[:1] + lower[1:]} {
		for from := 0; len(found) < maxMentions; {
			offset := strings.Index(content[from:], spelling)
			if offset < 0 {
				break
			}
			found = append(found, from+offset)
			from += offset + len(word)
		}
	}
	return found
}

// cveID allows the dashes that word processors put in place of a hyphen.
var cveID = regexp.MustCompile(`^(?i)CVE\p{Pd}(\d{4})\p{Pd}(\d{4,19})`)

func cveIDs(content string) []string {
	var ids []string
	for _, at := range mentions(content, "CVE") {
		parts := cveID.FindStringSubmatch(content[at:])
		if parts == nil {
			continue
		}
		if id := "CVE-" + parts[1] + "-" + parts[2]; !slices.Contains(ids, id) && len(ids) < maxIDs {
			ids = append(ids, id)
		}
	}
	return ids
}
