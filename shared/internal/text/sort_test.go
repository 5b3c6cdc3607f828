package text

import (
	"slices"
	"testing"
)

func TestSortedByIgnoresCaseAndKeepsTiesInOrder(t *testing.T) {
	got := SortedBy([]string{"beta", "Gamma", "BETA", "alpha", "Beta"}, func(name string) string { return name })
	if want := []string{"alpha", "beta", "BETA", "Beta", "Gamma"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
