package causal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"feedme/shared/filter/learn/gaussian"
)

// discover draws rows from a network, given as "ab bc" for a → b → c with causes first, and searches
// them. There is a variable for each tier, from a on; any other letter is hidden.
func discover(t *testing.T, network string, tiers []int) *Graph {
	const n = 4000
	chance, rows := rand.New(rand.NewPCG(1, 1)), make([][]float64, n)
	for i := range rows {
		row := make([]float64, 26)
		for j := range row {
			row[j] = chance.NormFloat64()
		}
		for link := range strings.FieldsSeq(network) {
			row[link[1]-'a'] += 0.5 * row[link[0]-'a']
		}
		rows[i] = row[:len(tiers)]
	}
	normal, err := gaussian.Fit(rows, gaussian.Independent(len(tiers)), 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	together := slices.Repeat([][]int{slices.Repeat([]int{n}, len(tiers))}, len(tiers))
	graph, err := Search(t.Context(), Data{normal, together, tiers}, 0.001)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestFindsKnownNetworks(t *testing.T) {
	for name, c := range map[string]struct {
		network string
		tiers   []int
		want    string
	}{
		"unrelated":                   {"", []int{0, 0, 0}, ""},
		"a chain reads either way":    {"ab bc", []int{0, 0, 0}, "a--b b--c"},
		"tiers settle a chain":        {"ab bc", []int{0, 1, 1}, "a->b b->c"},
		"a common effect":             {"ac bc", []int{0, 0, 0}, "a->c b->c"},
		"what follows one":            {"ac bc cd de", []int{0, 0, 0, 0, 0}, "a->c b->c c->d d->e"},
		"a diamond":                   {"ab ac bd cd", []int{0, 0, 0, 0}, "a--b a--c b->d c->d"},
		"a shortcut makes no cycle":   {"ac bc cd ad", []int{0, 0, 0, 0}, "a->c a->d b->c c->d"},
		"a diamond with its diagonal": {"ab ac bd cd ad", []int{0, 0, 0, 0}, "a--b a--c a->d b->d c->d"},
		"a hidden cause":              {"ab zb zc dc", []int{0, 0, 0, 0}, "a->b b<->c d->c"},
		"tiers overrule the data":     {"ac bc", []int{1, 1, 0}, "c->a c->b"},
	} {
		t.Run(name, func(t *testing.T) {
			var links []string
			for _, l := range discover(t, c.network, c.tiers).Links() {
				links = append(links, fmt.Sprintf("%c%s%c", 'a'+l.From, l.Kind, 'a'+l.To))
			}
			if got := strings.Join(links, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNetworkPutsCausesFirst(t *testing.T) {
	got := discover(t, "ba ca ad", []int{0, 0, 0, 1}).Network()
	if want := "[{1 []} {2 []} {0 [1 2]} {3 [0]}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
