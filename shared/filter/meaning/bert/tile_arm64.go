package bert

// vectorKernels returns NEON's, which every arm64 processor has. Six rows fill 24 of its 32 registers, which leaves
// just enough for the operands.
func vectorKernels() []kernel {
	return []kernel{{name: "NEON", rows: 6, multiplyTile: multiplyTileNEON}}
}

//go:noescape
func multiplyTileNEON(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
