// Package story tells when alerts from different sources are the same story. A false match hides
// an alert and a missed one only repeats it, so when in doubt, stories differ.
package story

import "feedme/shared/domain"

// keyLength is 80 bits, which no team's week of alerts will collide in.
const keyLength = 16

// Keys returns at most three short hashes. Two alerts are the same story if they share one.
func Keys(alert domain.Alert) []string {
	var keys []string
	add := func(kind, value string) {
		if value != "" {
			keys = append(keys, domain.HashID(keyLength, kind, value))
		}
	}
	link := parseLink(alert.URL)
	paper := linkedPaper(link)
	// Equal links name the same paper, so a paper's key stands for its link too.
	if add("paper", paper); paper == "" && link.namesOneStory() {
		add("link", link.String())
	}
	if stated := statedPaper(alert); stated != paper {
		add("paper", stated)
	}
	add("title", titleKey(alert.Title, link.host))
	return keys
}
