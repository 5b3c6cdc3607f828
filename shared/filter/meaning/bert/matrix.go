package bert

// The products are not a library's because none is fast enough. Gonum takes ten times as long as the AVX2 kernel
// (BenchmarkProduct). viterin/vek takes three times as long for 64 tokens, far longer for 16, and has nothing for
// Lambda's arm64.

const (
	// lanes is the number of tokens in a panel.
	lanes = 16
	// minRows is the fewest rows that a matrix may have: those of the tallest tile.
	minRows = 8
)

// A panel holds activations of 16 tokens: the first value of each token, then the second of each, and so on.
type panel []float32

func newPanel(rows int) panel {
	return make(panel, rows*lanes)
}

// A matrix is a view of values, in which the one at (row, column) is at row*rowStride + column*columnStride.
type matrix struct {
	values                  []float32
	rows, columns           int
	rowStride, columnStride int
}

// multiply computes a×b + bias. Row i of the result goes to out[i*outStride:][:lanes].
// The matrix needs at least minRows rows and one column.
func multiply(out []float32, outStride int, a matrix, b panel, bias []float32) {
	kernels[0].multiply(out, outStride, a, b, bias)
}

func (k kernel) multiply(out []float32, outStride int, a matrix, b panel, bias []float32) {
	// The assembly checks no bounds, so the last value that it will touch in each slice is checked here.
	_ = out[(a.rows-1)*outStride+lanes-1]
	_ = a.values[(a.rows-1)*a.rowStride+(a.columns-1)*a.columnStride]
	_ = b[a.columns*lanes-1]
	_ = bias[a.rows-1]

	for next := 0; next < a.rows; next += k.rows {
		// Where the rows do not divide into tiles, the last tile overlaps the one before it.
		row := min(next, a.rows-k.rows)
		k.multiplyTile(out[row*outStride:], outStride, a.values[row*a.rowStride:], a.rowStride, a.columnStride,
			b[:a.columns*lanes], bias[row:])
	}
}
