package bert

import "golang.org/x/sys/cpu"

// vectorKernels returns those that this processor can run, the fastest first.
func vectorKernels() []kernel {
	var supported []kernel
	if cpu.X86.HasAVX512F {
		// A row takes one register, and eight sums under way keep both multipliers busy.
		supported = append(supported, kernel{name: "AVX-512", rows: 8, multiplyTile: multiplyTileAVX512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		// Six rows fill 12 of the 16 registers, which leaves just enough for the operands.
		supported = append(supported, kernel{name: "AVX2", rows: 6, multiplyTile: multiplyTileAVX2})
	}
	return supported
}

//go:noescape
func multiplyTileAVX512(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)

//go:noescape
func multiplyTileAVX2(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
