package gaussian

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// group has the moments of the rows that miss the same variables, so that an iteration of EM costs
// the same however many rows there are.
type group struct {
	present, missing []int
	// moments sums the products of the present values, with a constant 1 after the last.
	moments *mat.Dense
}

// Fit estimates the distribution by at most the given rounds of expectation maximisation. It starts
// from the prior, which also counts as strength imagined rows.
func Fit(rows [][]float64, prior Normal, strength float64, rounds int) (Normal, error) {
	return fit(rows, prior, strength, rounds, func(d Normal) (Normal, error) { return d, nil })
}

// fit lets constrain replace each round's estimate by the most likely one that is allowed.
func fit(
	rows [][]float64, prior Normal, strength float64, rounds int, constrain func(Normal) (Normal, error),
) (Normal, error) {
	groups := groupRows(rows)
	n := len(prior.Mean)
	d := prior
	for range rounds {
		moments := mat.NewDense(n+1, n+1, nil)
		for i := range n {
			for j := range n {
				moments.Set(i, j, strength*(prior.At(i, j)+prior.Mean[i]*prior.Mean[j]))
			}
			moments.Set(n, i, strength*prior.Mean[i])
		}
		for _, g := range groups {
			if err := g.expect(d, moments); err != nil {
				return Normal{}, err
			}
		}
		next, err := constrain(maximise(moments, strength+float64(len(rows))))
		if err != nil || floats.Distance(next.Covariance, d.Covariance, math.Inf(1)) < 1e-5 {
			return next, err
		}
		d = next
	}
	return d, nil
}

func groupRows(rows [][]float64) []*group {
	var groups []*group
	var values []float64
	byPattern := map[string]*group{}
	for _, row := range rows {
		key := pattern(row)
		g := byPattern[key]
		if g == nil {
			g = &group{present: Present(row)}
			for i, v := range row {
				if math.IsNaN(v) {
					g.missing = append(g.missing, i)
				}
			}
			g.moments = mat.NewDense(len(g.present)+1, len(g.present)+1, nil)
			byPattern[key] = g
			groups = append(groups, g)
		}
		values = values[:0]
		for _, i := range g.present {
			values = append(values, row[i])
		}
		values = append(values, 1)
		for a, v := range values {
			floats.AddScaled(g.moments.RawRowView(a), v, values)
		}
	}
	return groups
}

// expect adds the group's expected moments over all variables under d.
func (g *group) expect(d Normal, moments *mat.Dense) error {
	coefficients, err := d.Regress(g.present, g.missing...)
	if err != nil {
		return err
	}
	n, p, m := len(d.Mean), len(g.present), len(g.missing)
	fill := mat.NewDense(n+1, p+1, nil) // maps the present values and 1 to all expected values and 1
	fill.Set(n, p, 1)
	for a, i := range g.present {
		fill.Set(i, a, 1)
	}
	for b, j := range g.missing {
		row := fill.RawRowView(j)
		row[p] = d.Mean[j]
		for a, i := range g.present {
			row[a] = coefficients[a*m+b]
			row[p] -= row[a] * d.Mean[i]
		}
		for _, k := range g.missing {
			doubt := d.At(j, k)
			for a, i := range g.present {
				doubt -= row[a] * d.At(i, k)
			}
			moments.Set(j, k, moments.At(j, k)+g.moments.At(p, p)*doubt)
		}
	}
	var half, filled mat.Dense
	half.Mul(fill, g.moments)
	filled.Mul(&half, fill.T())
	moments.Add(moments, &filled)
	return nil
}

func maximise(moments *mat.Dense, count float64) Normal {
	n := moments.RawMatrix().Rows - 1
	d := Independent(n)
	for i := range n {
		d.Mean[i] = moments.At(n, i) / count
		for j := range i + 1 {
			d.Set(i, j, moments.At(i, j)/count-d.Mean[i]*d.Mean[j])
		}
	}
	return d
}
