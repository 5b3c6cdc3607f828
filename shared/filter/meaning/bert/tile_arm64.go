package bert

func init() {
	multiplyTile = multiplyTileNEON // every arm64 processor has NEON
}

//go:noescape
func multiplyTileNEON(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
