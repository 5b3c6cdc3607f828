package bert

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func randomDense(random *rand.Rand, outputs, inputs int) dense {
	values := randomValues(random, outputs*inputs, 1/math.Sqrt(float64(inputs)))
	return dense{
		weights: matrix{values: values, rows: outputs, columns: inputs, rowStride: inputs, columnStride: 1},
		bias:    randomValues(random, outputs, 0.1),
	}
}

func randomLayer(random *rand.Rand) *layer {
	norm := func() layerNorm {
		return layerNorm{scale: randomValues(random, hiddenSize, 1), shift: randomValues(random, hiddenSize, 0.1)}
	}
	return &layer{
		query:         randomDense(random, hiddenSize, hiddenSize),
		key:           randomDense(random, hiddenSize, hiddenSize),
		value:         randomDense(random, hiddenSize, hiddenSize),
		output:        randomDense(random, hiddenSize, hiddenSize),
		attentionNorm: norm(),
		expand:        randomDense(random, intermediateSize, hiddenSize),
		contract:      randomDense(random, hiddenSize, intermediateSize),
		outputNorm:    norm(),
	}
}

// The workspace is reused from longer texts to shorter, so that anything left in it would show.
func TestALayerAgreesWithTheTextbookFormulas(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	l := randomLayer(random)
	work := newWorkspace()
	for _, tokenCount := range []int{lanes + 1, 2} {
		panels := work.start(tokenCount)
		tokens := make([][]float64, tokenCount)
		for position := range tokens {
			for i, value := range randomValues(random, hiddenSize, 1) {
				tokens[position] = append(tokens[position], float64(value))
				panels[position/lanes][i*lanes+position%lanes] = value
			}
		}
		l.apply(work, panels)

		want := make([]float32, hiddenSize)
		for _, token := range textbookLayer(l, tokens) {
			for i, value := range token {
				want[i] += float32(value) / float32(tokenCount)
			}
		}
		expectClose(t, fmt.Sprintf("%d tokens", tokenCount), mean(panels, tokenCount), want, 1e-3)
	}
}

func textbookLayer(l *layer, tokens [][]float64) [][]float64 {
	var keys, values, outputs [][]float64
	for _, token := range tokens {
		keys = append(keys, textbookDense(l.key, token))
		values = append(values, textbookDense(l.value, token))
	}
	for _, token := range tokens {
		query := textbookDense(l.query, token)
		attended := make([]float64, hiddenSize)
		for from := 0; from < hiddenSize; from += headSize {
			to := from + headSize
			shares := make([]float64, len(tokens))
			for j, key := range keys {
				shares[j] = math.Exp(floats.Dot(query[from:to], key[from:to]) / math.Sqrt(headSize))
			}
			for j, value := range values {
				floats.AddScaled(attended[from:to], shares[j]/floats.Sum(shares), value[from:to])
			}
		}
		hidden := textbookNorm(l.attentionNorm, token, textbookDense(l.output, attended))
		wide := textbookDense(l.expand, hidden)
		for i, x := range wide {
			wide[i] = x * (1 + math.Erf(x/math.Sqrt2)) / 2
		}
		outputs = append(outputs, textbookNorm(l.outputNorm, hidden, textbookDense(l.contract, wide)))
	}
	return outputs
}

func textbookDense(d dense, in []float64) []float64 {
	out := make([]float64, d.weights.rows)
	for row := range out {
		sum := float64(d.bias[row])
		for column, x := range in {
			sum += float64(d.weights.values[row*len(in)+column]) * x
		}
		out[row] = sum
	}
	return out
}

func textbookNorm(n layerNorm, residual, change []float64) []float64 {
	floats.Add(change, residual)
	mean, deviation := stat.PopMeanStdDev(change, nil)
	for i, x := range change {
		change[i] = (x-mean)/deviation*float64(n.scale[i]) + float64(n.shift[i])
	}
	return change
}

func TestTheCurvesFollowTheirFunctionsFarBeyondTheirEnds(t *testing.T) {
	for x := -300.0; x <= 300; x += 0.0137 {
		want := x * (1 + math.Erf(x/math.Sqrt2)) / 2
		if got := gelu.at(float32(x)); math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("gelu(%v) is %v, want %v", x, got, want)
		}
		if got := exponential.at(float32(x)); x <= 0 && math.Abs(float64(got)-math.Exp(x)) > 1e-4 {
			t.Fatalf("exp(%v) is %v, want %v", x, got, math.Exp(x))
		}
	}
}
