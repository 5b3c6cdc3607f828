package taste

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// vectors are the entries' vectors of one kind, by row. A row may be empty, and otherwise has length 1.
type vectors interface {
	// products returns the dot product of every pair of rows.
	products() *mat.Dense
	// combine returns the sum of the rows, each times its coefficient.
	combine(coefficients []float64) []float64
}

// sparseVectors number their keys from 0, in order of first appearance, so that results do not depend on the order
// of a map.
type sparseVectors struct {
	rows    int
	keys    []uint32
	columns [][]cell
}

type cell struct {
	row   int
	value float64
}

func newSparseVectors(rows [][]component) *sparseVectors {
	v := &sparseVectors{rows: len(rows)}
	columnOf := map[uint32]int{}
	for row, components := range rows {
		for _, c := range components {
			column, known := columnOf[c.key]
			if !known {
				column = len(v.keys)
				columnOf[c.key] = column
				v.keys = append(v.keys, c.key)
				v.columns = append(v.columns, nil)
			}
			v.columns[column] = append(v.columns[column], cell{row: row, value: c.value})
		}
	}
	return v
}

func (v *sparseVectors) products() *mat.Dense {
	products := mat.NewDense(v.rows, v.rows, nil)
	for _, column := range v.columns {
		for _, a := range column {
			row := products.RawRowView(a.row)
			for _, b := range column {
				row[b.row] += a.value * b.value
			}
		}
	}
	return products
}

func (v *sparseVectors) combine(coefficients []float64) []float64 {
	sum := make([]float64, len(v.columns))
	for i, column := range v.columns {
		for _, c := range column {
			sum[i] += coefficients[c.row] * c.value
		}
	}
	return sum
}

// denseVectors has nil for an empty row.
type denseVectors struct {
	rows       [][]float64
	dimensions int
}

func (v denseVectors) products() *mat.Dense { return rowProducts(v.rows) }

func (v denseVectors) combine(coefficients []float64) []float64 {
	sum := make([]float64, v.dimensions)
	for i, row := range v.rows {
		if row != nil {
			floats.AddScaled(sum, coefficients[i], row)
		}
	}
	return sum
}

// rowProducts returns the dot product of every pair of rows. Those of a nil row are zero.
func rowProducts(rows [][]float64) *mat.Dense {
	products := mat.NewDense(len(rows), len(rows), nil)
	for i, a := range rows {
		for j, b := range rows[:i+1] {
			if a != nil && b != nil {
				product := floats.Dot(a, b)
				products.Set(i, j, product)
				products.Set(j, i, product)
			}
		}
	}
	return products
}

// space is vectors from which the mean of the user's stream has been subtracted. What all of a user's alerts have in
// common then counts for nothing. The subtraction is done on the dot products, which keeps sparse vectors sparse.
type space struct {
	vectors vectors
	// meanShares has each row's coefficient in the mean.
	meanShares []float64
	// scales has what each centred row is multiplied by. It is zero for an empty row, which so counts as average.
	scales []float64
	// products has the dot products of the centred and scaled rows.
	products *mat.Dense
}

// A scaling gives the factor for a centred row, from its distance from the mean.
type scaling func(distance float64) float64

func toUnitLength(distance float64) float64 { return 1 / distance }
func unscaled(float64) float64              { return 1 }

// imaginedAlerts is how many empty rows the mean includes, so that a stream of one alert is not its own mean.
const imaginedAlerts = 2

// newSpace takes each row's weight in the mean.
func newSpace(v vectors, weights []float64, scale scaling) *space {
	products := v.products()
	n, _ := products.Dims()
	s := &space{vectors: v, meanShares: make([]float64, n), scales: make([]float64, n), products: products}
	for row, weight := range weights {
		s.meanShares[row] = weight * products.At(row, row) // the product is 1, or 0 for an empty row
	}
	floats.Scale(1/(floats.Sum(s.meanShares)+imaginedAlerts), s.meanShares)

	byMean := make([]float64, n)
	for i := range n {
		byMean[i] = floats.Dot(products.RawRowView(i), s.meanShares)
	}
	meanByMean := floats.Dot(byMean, s.meanShares)
	for i := range n {
		if products.At(i, i) > 0 {
			s.scales[i] = scale(distanceFromMean(byMean[i], meanByMean))
		}
	}
	for i := range n {
		row := products.RawRowView(i)
		for j := range row {
			row[j] = (row[j] - byMean[i] - byMean[j] + meanByMean) * s.scales[i] * s.scales[j]
		}
	}
	return s
}

// minDistance keeps the rounding errors of a vector that all but equals the mean from being magnified.
const minDistance = 0.2

// distanceFromMean is that of a vector of length 1, given its dot product with the mean.
func distanceFromMean(byMean, meanByMean float64) float64 {
	return math.Sqrt(max(1-2*byMean+meanByMean, minDistance*minDistance))
}

// mean returns the vector that was subtracted.
func (s *space) mean() []float64 { return s.vectors.combine(s.meanShares) }

// weights returns the sum of the centred rows, each times its coefficient and the space's share of the kernel.
func (s *space) weights(coefficients []float64, share float64) []float64 {
	scaled := floats.MulTo(make([]float64, len(coefficients)), coefficients, s.scales)
	floats.AddScaled(scaled, -floats.Sum(scaled), s.meanShares)
	floats.Scale(share, scaled)
	return s.vectors.combine(scaled)
}
