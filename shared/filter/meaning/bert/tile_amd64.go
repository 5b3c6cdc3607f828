package bert

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		multiplyTile = multiplyTileAVX2
	}
}

//go:noescape
func multiplyTileAVX2(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
