package gaussian

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// chain is the distribution of a ~ N(1, 1), b = a + 1 + noise and c = b/2 + noise, each noise of variance 1.
var chain = Normal{[]float64{1, 2, 1}, []float64{1, 1, 0.5, 1, 2, 1, 0.5, 1, 1.5}}

// drawChain hides b whenever a is large, so that the rows with b are a biased sample, and c at random.
func drawChain(n int) [][]float64 {
	chance, rows := rand.New(rand.NewPCG(1, 1)), make([][]float64, n)
	for i := range rows {
		a := 1 + chance.NormFloat64()
		b := a + 1 + chance.NormFloat64()
		rows[i] = []float64{a, b, b/2 + chance.NormFloat64()}
		if a > 1.3 {
			rows[i][1] = math.NaN()
		}
		if chance.IntN(4) == 0 {
			rows[i][2] = math.NaN()
		}
	}
	return rows
}

func wantNormal(t *testing.T, got Normal, err error, want Normal, tolerance float64) {
	t.Helper()
	if err != nil || !floats.EqualApprox(got.Mean, want.Mean, tolerance) || !floats.EqualApprox(got.Covariance, want.Covariance, tolerance) {
		t.Errorf("got %.3f, %v; want %v", got, err, want)
	}
}

func TestEMRecoversAKnownNetworkFromBiasedGaps(t *testing.T) {
	got, err := Fit(drawChain(20000), Independent(3), 1, 200)
	wantNormal(t, got, err, chain, 0.05)
}

func TestEMKeepsToTheLinksOfANetwork(t *testing.T) {
	got, err := Network{{0, nil}, {1, []int{0}}, {2, []int{1}}}.Fit(drawChain(20000), Independent(3), 1, 200)
	wantNormal(t, got, err, chain, 0.05)
	if weights, _ := got.Regress([]int{0, 1}, 2); math.Abs(weights[0]) > 1e-9 {
		t.Errorf("a counts %v for c beside b, though they are not linked", weights[0])
	}
}

func TestPriorCountsAsImaginedRows(t *testing.T) {
	got, err := Fit(nil, chain, 10, 5)
	wantNormal(t, got, err, chain, 1e-9)
	// Three rows of N(0, 1) and one of 4: the mean is 1 and the mean square 19/4.
	got, err = Fit([][]float64{{4}}, Independent(1), 3, 5)
	wantNormal(t, got, err, Normal{[]float64{1}, []float64{3.75}}, 1e-9)
}

func TestPredictsFromWhateverIsPresent(t *testing.T) {
	gap, predictor := math.NaN(), chain.Predictor(1)
	for _, c := range []struct {
		row  []float64
		want float64
	}{
		{[]float64{gap, 99, gap}, 2},
		{[]float64{3, gap, gap}, 2 + 2},
		{[]float64{gap, gap, 4}, 2 + 3/1.5},
		{[]float64{3, gap, 4}, 2 + 0.8*2 + 0.4*3},
	} {
		if got, err := predictor.Predict(c.row); err != nil || !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("from %v: %v, %v; want %v", c.row, got, err, c.want)
		}
	}
}

func TestSingularCovarianceIsAnError(t *testing.T) {
	flat := Normal{make([]float64, 2), make([]float64, 4)}
	if _, err := flat.Predictor(0).Predict([]float64{0, 1}); !errors.Is(err, ErrSingular) {
		t.Errorf("got %v", err)
	}
}
