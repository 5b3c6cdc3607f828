package story

import (
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/source/advisory"
)

// Papers, advisories and releases on one subject read almost the same, so only their identifiers tell them apart.

// NameDifferentThings reports whether two alerts both have identifiers of some kind, and not the same ones.
func NameDifferentThings(a, b domain.Alert) bool {
	for _, identifiers := range []func(domain.Alert) []string{papers, advisories, versions} {
		if differ(identifiers(a), identifiers(b)) {
			return true
		}
	}
	theirs := numbered(b)
	for name, numbers := range numbered(a) {
		if differ(numbers, theirs[name]) {
			return true
		}
	}
	return false
}

func differ(a, b []string) bool {
	distinct := func(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }
	return len(a) > 0 && len(b) > 0 && !slices.Equal(distinct(a), distinct(b))
}

// papers returns the DOI or arXiv id of the paper that an alert is, or else those that it mentions.
func papers(alert domain.Alert) []string {
	if paper := duplicate.Paper(alert); paper != "" {
		return []string{paper}
	}
	return duplicate.MentionedPapers(alert.Title + " " + alert.Summary)
}

// advisories returns the CVE ids in an alert's title, or else all that it has.
func advisories(alert domain.Alert) []string {
	if inTitle := advisory.Annotate(domain.Alert{Title: alert.Title}).Attributes["cve"].List; len(inTitle) > 0 {
		return inTitle
	}
	if ids, found := advisory.Annotate(alert).Attributes["cve"]; found {
		return ids.Strings()
	}
	return nil
}

var (
	// dotted is a number with dots, and what stands next to it: a currency before, a pre-release or a unit after.
	dotted = regexp.MustCompile(`([$€£¥]?)(v?)(\d+(?:\.\d+)+)(-?(?:rc|alpha|beta)\.?\d*)?( ?(?:%|[mb]illion|trillion|(?:bn|[mbk])\b))?`)
	// thousands is how much of Europe writes 3,000.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:\.\d{3})+$`)
	// nameAndNumber is a version without dots, or one of a series: Firefox 147, GPT-6, Episode 12.
	nameAndNumber = regexp.MustCompile(`(\pL*\p{Lu}\pL*)[ -]#?[vV]?(\d+)(?:$|[^\d.,%]|[.,](?:$|\D))`)
)

// versions returns the version numbers in an alert's title, or else those in its summary. A summary has many
// decimals, so there a version needs a v or two dots.
func versions(alert domain.Alert) []string {
	if inTitle := versionsIn(alert.Title, 1); len(inTitle) > 0 {
		return inTitle
	}
	return versionsIn(alert.Summary, 2)
}

func versionsIn(text string, minDots int) (found []string) {
	for _, parts := range dotted.FindAllStringSubmatch(strings.ToLower(text), -1) {
		currency, v, number, preRelease, unit := parts[1], parts[2], parts[3], parts[4], parts[5]
		isAmount := currency != "" || unit != "" || thousands.MatchString(number)
		if v != "" || !isAmount && strings.Count(number, ".") >= minDots {
			found = append(found, strings.TrimSuffix(number, ".0")+strings.TrimPrefix(preRelease, "-"))
		}
	}
	return found
}

// numbered returns the whole numbers in an alert's title, by the name that each follows.
func numbered(alert domain.Alert) map[string][]string {
	found := map[string][]string{}
	for _, parts := range nameAndNumber.FindAllStringSubmatch(alert.Title, -1) {
		name := strings.ToLower(parts[1])
		found[name] = append(found[name], parts[2])
	}
	return found
}
