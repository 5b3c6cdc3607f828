// Package causal is the PC algorithm of Spirtes, Glymour and Scheines, for Gaussian variables in
// temporal tiers. It finds which variables are directly linked, and which way where the data can tell.
package causal

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"feedme/shared/filter/learn/gaussian"
)

// maxGiven bounds the variables held fixed in a test, since the number of tests grows exponentially with it.
const maxGiven = 4

// Data is what the search knows of the variables.
type Data struct {
	Normal gaussian.Normal
	// Together has, for each pair of variables, the number of rows that had both.
	Together [][]int
	// Tiers ranks the variables in time: none causes one of a lower tier.
	Tiers []int
}

type search struct {
	Data
	*Graph
	critical float64
	// separators has the variables that made a pair independent, under the lower and the higher index.
	separators map[[2]int][]int
}

// Search links two variables unless some others make them independent at the significance level.
func Search(ctx context.Context, data Data, significance float64) (*Graph, error) {
	s := search{
		Data:       data,
		Graph:      complete(data.Tiers),
		critical:   distuv.UnitNormal.Quantile(1 - significance/2),
		separators: map[[2]int][]int{},
	}
	for size := range maxGiven + 1 {
		// Neighbours are fixed for a round, so that the links do not depend on the order of the variables.
		neighbours := make([][]int, len(s.Tiers))
		for i := range neighbours {
			neighbours[i] = s.neighbours(i)
		}
		for i := range neighbours {
			for _, j := range neighbours[i] {
				if err := s.separate(i, j, neighbours[i], size); err != nil {
					return nil, err
				}
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	s.orient()
	return s.Graph, nil
}

// separate unlinks i and j if holding that many of the neighbours fixed makes them independent.
func (s *search) separate(i, j int, neighbours []int, size int) error {
	// What comes after both may be their common effect, and cannot be their common cause.
	candidates := slices.DeleteFunc(slices.Clone(neighbours), func(k int) bool {
		return k == j || s.Tiers[k] > max(s.Tiers[i], s.Tiers[j])
	})
	if !s.linked[i][j] || len(candidates) < size {
		return nil
	}
	given := make([]int, size)
	for choices := combin.NewCombinationGenerator(len(candidates), size); choices.Next(); {
		for a, c := range choices.Combination(given) {
			given[a] = candidates[c]
		}
		independent, err := s.independent(i, j, given)
		if err != nil {
			return err
		}
		if independent {
			s.linked[i][j], s.linked[j][i] = false, false
			s.separators[[2]int{min(i, j), max(i, j)}] = given
			break
		}
	}
	return nil
}

// independent is Fisher's z test of the partial correlation.
func (s *search) independent(i, j int, given []int) (bool, error) {
	weights, err := s.Normal.Regress(given, i, j)
	if err != nil {
		return false, err
	}
	// These become the variances and the covariance that are left once the given variables are known.
	ii, jj, ij := s.Normal.At(i, i), s.Normal.At(j, j), s.Normal.At(i, j)
	rows := s.Together[i][j]
	for a, k := range given {
		ii -= weights[2*a] * s.Normal.At(k, i)
		jj -= weights[2*a+1] * s.Normal.At(k, j)
		ij -= weights[2*a] * s.Normal.At(k, j)
		rows = min(rows, s.Together[i][k], s.Together[j][k])
	}
	z := math.Atanh(ij/math.Sqrt(ii*jj)) * math.Sqrt(float64(max(0, rows-len(given)-3)))
	return math.Abs(z) < s.critical, nil
}

// orient points links from earlier tiers to later, then at common effects, then by Meek's rules.
func (s *search) orient() {
	for i := range s.Tiers {
		for _, j := range s.neighbours(i) {
			s.arrow[i][j] = s.Tiers[i] < s.Tiers[j]
		}
	}
	for k := range s.Tiers {
		for _, i := range s.neighbours(k) {
			for _, j := range s.neighbours(k) {
				allowed := s.Tiers[k] >= max(s.Tiers[i], s.Tiers[j])
				if i < j && allowed && !s.linked[i][j] && !slices.Contains(s.separators[[2]int{i, j}], k) {
					s.arrow[i][k], s.arrow[j][k] = true, true
				}
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for i := range s.Tiers {
			for _, j := range s.neighbours(i) {
				if s.open(i, j) && s.forced(i, j) {
					s.arrow[i][j] = true
					changed = true
				}
			}
		}
	}
}
