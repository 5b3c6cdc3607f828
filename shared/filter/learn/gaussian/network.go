package gaussian

// Node is a variable of a network, which is linear in its parents plus noise.
type Node struct {
	Variable int
	Parents  []int
}

// Network has a node for every variable, each after its parents.
type Network []Node

// Fit is the package's Fit for a distribution that has only the network's links.
func (n Network) Fit(rows [][]float64, prior Normal, strength float64, rounds int) (Normal, error) {
	return fit(rows, prior, strength, rounds, n.nearest)
}

// nearest regresses each variable on its parents, and returns the distribution that this implies.
func (n Network) nearest(d Normal) (Normal, error) {
	implied := Independent(len(d.Mean))
	copy(implied.Mean, d.Mean)
	for k, node := range n {
		weights, err := d.Regress(node.Parents, node.Variable)
		if err != nil {
			return Normal{}, err
		}
		through := func(of Normal, other int) (covariance float64) {
			for a, parent := range node.Parents {
				covariance += weights[a] * of.At(parent, other)
			}
			return covariance
		}
		i := node.Variable
		for _, earlier := range n[:k] {
			implied.Set(i, earlier.Variable, through(implied, earlier.Variable))
		}
		noise := d.At(i, i) - through(d, i)
		implied.Set(i, i, noise+through(implied, i))
	}
	return implied, nil
}
