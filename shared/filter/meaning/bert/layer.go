package bert

import "math"

// A layer is one transformer block: self-attention, then a feed-forward network.
type layer struct {
	query, key, value, output dense
	attentionNorm             layerNorm
	expand, contract          dense
	outputNorm                layerNorm
}

// apply replaces the panels with the layer's output.
func (l *layer) apply(work *workspace, panels []panel) {
	for i, hidden := range panels {
		multiply(work.keys[i*lanes:], MaxTokens, l.key.weights, hidden, l.key.bias)
		multiply(work.values[i*lanes:], MaxTokens, l.value.weights, hidden, l.value.bias)
	}
	for _, hidden := range panels {
		l.query.apply(work.queries, hidden)
		for head := range headCount {
			attend(work, head)
		}
		l.output.apply(work.change, work.attended)
		add(hidden, work.change)
		l.attentionNorm.apply(hidden)

		l.expand.apply(work.intermediate, hidden)
		gelu.apply(work.intermediate)
		l.contract.apply(work.change, work.intermediate)
		add(hidden, work.change)
		l.outputNorm.apply(hidden)
	}
}

var noBias = make([]float32, MaxTokens)

// attend computes one head's rows of work.attended from its rows of work.queries.
func attend(work *workspace, head int) {
	first := head * headSize
	keys := matrix{ // transposed: a row for each token
		values:       work.keys[first*MaxTokens:],
		rows:         max(work.tokenCount, minRows),
		columns:      headSize,
		rowStride:    1,
		columnStride: MaxTokens,
	}
	multiply(work.attention, lanes, keys, work.queries[first*lanes:], noBias)
	softmax(work.attention[:work.tokenCount*lanes], float32(1/math.Sqrt(headSize)))

	values := matrix{
		values:       work.values[first*MaxTokens:],
		rows:         headSize,
		columns:      work.tokenCount,
		rowStride:    MaxTokens,
		columnStride: 1,
	}
	multiply(work.attended[first*lanes:], lanes, values, work.attention, noBias)
}

// dense is a fully connected layer.
type dense struct {
	weights matrix
	bias    []float32
}

func (d dense) apply(out, in panel) {
	multiply(out, lanes, d.weights, in, d.bias)
}
