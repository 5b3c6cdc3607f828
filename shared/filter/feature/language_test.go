package feature

import (
	"slices"
	"testing"

	"feedme/shared/domain"
)

func TestATinyWordOfAnotherLanguageIsNotShownEvenIfFamiliar(t *testing.T) {
	set := Of(domain.Alert{Title: "Der Außenseiter gewinnt die Partie"})
	var shown []string
	for place := set.Metadata; place < set.Len(); place++ {
		if !set.MayBeStopWord(place, nil, func(uint32) bool { return true }) {
			shown = append(shown, set.At(place).Label())
		}
	}
	if len(shown) != 3 || slices.Contains(shown, "“der”") || slices.Contains(shown, "“die”") {
		t.Errorf("these are shown: %v", shown)
	}
}
