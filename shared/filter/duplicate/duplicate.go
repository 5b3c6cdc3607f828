// Package duplicate tells when entries of different feeds are the same article. A false match hides an alert and a
// missed one only repeats it, so when in doubt, articles differ. Keys finds the candidates, and Same decides.
package duplicate

import (
	"slices"

	"feedme/shared/domain"
)

// keyLength is 80 bits, which no team's week of alerts will collide in.
const keyLength = 16

// Keys returns at most three short hashes. Alerts of the same article share one.
// A pushed alert has none: apps give one title or link to many different events. Nor has later news of an
// incident, which shares its link with the first.
func Keys(alert domain.Alert) []string {
	if alert.Pushed || alert.Operational || alert.Follows != "" {
		return nil
	}
	keys := addressKeys(alert)
	if title := titleKey(alert.Title, parseLink(alert.URL).host); title != "" && hasOwnSummary(alert) {
		keys = append(keys, domain.HashID(keyLength, "title", title))
	}
	return keys
}

// Same reports whether two alerts are one article: they name the same page or paper, or else they have the same
// title and their summaries agree.
func Same(a, b domain.Alert) bool {
	if !overlap(Keys(a), Keys(b)) {
		return false
	}
	return overlap(addressKeys(a), addressKeys(b)) || summariesAgree(a.Summary, b.Summary)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(key string) bool { return slices.Contains(b, key) })
}

// addressKeys returns the keys of the page and the paper that an alert names.
func addressKeys(alert domain.Alert) []string {
	var keys []string
	link := parseLink(alert.URL)
	linked := linkedPaper(link)
	switch {
	case linked != "": // equal links name the same paper, so its key stands for the link too
		keys = append(keys, domain.HashID(keyLength, "paper", linked))
	case link.namesOneArticle():
		keys = append(keys, domain.HashID(keyLength, "link", link.String()))
	}
	if stated := statedPaper(alert); stated != "" && stated != linked {
		keys = append(keys, domain.HashID(keyLength, "paper", stated))
	}
	return keys
}
