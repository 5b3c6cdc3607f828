package causal

import (
	"cmp"
	"slices"

	"feedme/shared/filter/learn/gaussian"
)

// Graph is the result of a search.
type Graph struct {
	tiers []int
	// arrow[i][j] is set if the link between i and j has an arrowhead at j.
	linked, arrow [][]bool
}

// Kind says what is known of a link's direction.
type Kind string

// The kinds of link. Confounded has evidence for both directions, as a hidden common cause gives.
const (
	Causes     Kind = "->"
	Undecided  Kind = "--"
	Confounded Kind = "<->"
)

// Link joins two variables.
type Link struct {
	From int  `json:"from"`
	Kind Kind `json:"kind"`
	To   int  `json:"to"`
}

func complete(tiers []int) *Graph {
	g := &Graph{tiers: tiers}
	for i := range tiers {
		g.linked = append(g.linked, slices.Repeat([]bool{true}, len(tiers)))
		g.arrow = append(g.arrow, make([]bool, len(tiers)))
		g.linked[i][i] = false
	}
	return g
}

func (g *Graph) neighbours(i int) []int {
	var found []int
	for j, linked := range g.linked[i] {
		if linked {
			found = append(found, j)
		}
	}
	return found
}

func (g *Graph) causes(i, j int) bool { return g.arrow[i][j] && !g.arrow[j][i] }
func (g *Graph) open(i, j int) bool   { return g.linked[i][j] && !g.arrow[i][j] && !g.arrow[j][i] }

// forced reports whether an arrow from j to i would make a cycle, or a common effect that the tests did not find.
func (g *Graph) forced(i, j int) bool {
	for _, k := range g.neighbours(i) {
		if g.causes(k, i) && !g.linked[k][j] || g.causes(i, k) && g.causes(k, j) {
			return true
		}
		for _, l := range g.neighbours(i) {
			if k < l && !g.linked[k][l] && g.open(i, k) && g.open(i, l) && g.causes(k, j) && g.causes(l, j) {
				return true
			}
		}
	}
	return false
}

// Links lists each link once.
func (g *Graph) Links() []Link {
	links := []Link{}
	for i := range g.linked {
		for _, j := range g.neighbours(i) {
			switch {
			case g.causes(i, j):
				links = append(links, Link{i, Causes, j})
			case i < j && g.open(i, j):
				links = append(links, Link{i, Undecided, j})
			case i < j && g.arrow[i][j]:
				links = append(links, Link{i, Confounded, j})
			}
		}
	}
	return links
}

// Network makes the graph acyclic. Tier by tier, it takes next the variable with the fewest causes
// still to come, and points every link from the earlier variable to the later.
func (g *Graph) Network() gaussian.Network {
	var network gaussian.Network
	left := make([]int, len(g.tiers))
	for i := range left {
		left[i] = i
	}
	waiting := func(i int) (causes int) {
		for _, k := range left {
			if g.causes(k, i) {
				causes++
			}
		}
		return causes
	}
	for len(left) > 0 {
		next := slices.MinFunc(left, func(a, b int) int {
			return cmp.Or(cmp.Compare(g.tiers[a], g.tiers[b]), cmp.Compare(waiting(a), waiting(b)))
		})
		left = slices.DeleteFunc(left, func(i int) bool { return i == next })
		parents := slices.DeleteFunc(g.neighbours(next), func(i int) bool { return slices.Contains(left, i) })
		network = append(network, gaussian.Node{Variable: next, Parents: parents})
	}
	return network
}
