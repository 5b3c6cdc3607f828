package bert

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

func randomValues(random *rand.Rand, n int, spread float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64() * spread)
	}
	return values
}

func expectClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func TestEachKernelAgreesWithThePortableOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	portable := kernels[len(kernels)-1]
	const outStride = lanes + 5 // the gaps must stay untouched
	for _, columns := range []int{1, 2, 7, headSize, hiddenSize, intermediateSize} {
		for _, strides := range [][2]int{{columns, 1}, {columns + 3, 1}, {1, MaxTokens}} {
			a := matrix{rows: minRows, columns: columns, rowStride: strides[0], columnStride: strides[1]}
			a.values = randomValues(random, a.rows*a.rowStride+a.columns*a.columnStride, 1)
			b := randomValues(random, columns*lanes, 1)
			bias := randomValues(random, a.rows, 1)
			want := make([]float32, (a.rows+1)*outStride)
			portable.multiply(want, outStride, a, b, bias)
			for _, k := range vectorKernels() {
				got := make([]float32, len(want))
				k.multiply(got, outStride, a, b, bias)
				expectClose(t, fmt.Sprintf("%s, %d columns, strides %v", k.name, columns, strides), got, want, 1e-3)
			}
		}
	}
}

func TestEachKernelAgreesWithGonumForAnyNumberOfRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const columns = 19
	for rows := minRows; rows <= 3*minRows; rows++ {
		a := matrix{values: randomValues(random, rows*columns, 1), rows: rows, columns: columns, rowStride: columns, columnStride: 1}
		b := randomValues(random, columns*lanes, 1)
		want := newPanel(rows)
		multiplyWithGonum(want, a, b, lanes)
		for _, k := range kernels {
			got := newPanel(rows)
			k.multiply(got, lanes, a, b, noBias)
			expectClose(t, fmt.Sprintf("%s, %d rows", k.name, rows), got, want, 1e-4)
		}
	}
}

func multiplyWithGonum(out []float32, a matrix, b []float32, tokens int) {
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1,
		blas32.General{Rows: a.rows, Cols: a.columns, Stride: a.rowStride, Data: a.values},
		blas32.General{Rows: a.columns, Cols: tokens, Stride: tokens, Data: b},
		0, blas32.General{Rows: a.rows, Cols: tokens, Stride: tokens, Data: out})
}

// BenchmarkProduct is the widest product of a layer, for 64 tokens. Run it with -cpu 1, or gonum uses every core.
func BenchmarkProduct(b *testing.B) {
	const tokens = 64
	random := rand.New(rand.NewPCG(5, 6))
	weights := randomDense(random, intermediateSize, hiddenSize)
	in := randomValues(random, hiddenSize*tokens, 1)
	out := make([]float32, intermediateSize*tokens)
	measure := func(name string, product func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				product()
			}
			operations := float64(2 * intermediateSize * hiddenSize * tokens * b.N)
			b.ReportMetric(operations/b.Elapsed().Seconds()/1e9, "GFLOPS")
		})
	}
	for _, k := range kernels {
		measure(k.name, func() {
			for i := range tokens / lanes {
				k.multiply(out[i*intermediateSize*lanes:], lanes, weights.weights, in[i*hiddenSize*lanes:], weights.bias)
			}
		})
	}
	measure("gonum", func() { multiplyWithGonum(out, weights.weights, in, tokens) })
}
