package bert

// The products are not a library's because none is fast enough. Gonum takes ten times as long (BenchmarkProduct).
// viterin/vek takes three times as long for 64 tokens, far longer for 16, and has nothing for Lambda's arm64.

const (
	// lanes is the number of tokens in a panel.
	lanes = 16
	// tileRows is how many rows of a product are computed together. Six rows of 16 values fill 12 of the 16 AVX2
	// registers, or 24 of the 32 of NEON, which leaves just enough for the operands.
	tileRows = 6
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
// The matrix needs at least tileRows rows and one column.
func multiply(out []float32, outStride int, a matrix, b panel, bias []float32) {
	// The assembly checks no bounds, so the last value that it will touch in each slice is checked here.
	_ = out[(a.rows-1)*outStride+lanes-1]
	_ = a.values[(a.rows-1)*a.rowStride+(a.columns-1)*a.columnStride]
	_ = b[a.columns*lanes-1]
	_ = bias[a.rows-1]

	for next := 0; next < a.rows; next += tileRows {
		// Where the rows do not divide into tiles, the last tile overlaps the one before it.
		row := min(next, a.rows-tileRows)
		multiplyTile(out[row*outStride:], outStride, a.values[row*a.rowStride:], a.rowStride, a.columnStride,
			b[:a.columns*lanes], bias[row:])
	}
}

// multiplyTile computes tileRows rows of a product. It is replaced with assembly where the processor allows.
var multiplyTile = multiplyTilePortable

func multiplyTilePortable(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32) {
	for row := range tileRows {
		// Eight sums at a time stay in registers.
		for lane := 0; lane < lanes; lane += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for column := range len(b) / lanes {
				weight := a[row*rowStride+column*columnStride]
				x := (*[8]float32)(b[column*lanes+lane:])
				s0 += weight * x[0]
				s1 += weight * x[1]
				s2 += weight * x[2]
				s3 += weight * x[3]
				s4 += weight * x[4]
				s5 += weight * x[5]
				s6 += weight * x[6]
				s7 += weight * x[7]
			}
			for i, sum := range [...]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				out[row*outStride+lane+i] = sum + bias[row]
			}
		}
	}
}
