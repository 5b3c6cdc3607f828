package bert

import "golang.org/x/sys/cpu"

// hasVectorFloats is true because every arm64 processor has NEON.
const hasVectorFloats = true

// vectorKernels returns those that this processor can run, the fastest first.
func vectorKernels() []kernel {
	var supported []kernel
	if cpu.ARM64.HasASIMDDP {
		supported = append(supported, kernel{name: "NEON dot product", columns: tileColumns, multiplyColumns: multiplySDOT})
	}
	// Older processors, such as the Raspberry Pi 4's, have no dot products.
	return append(supported, kernel{name: "NEON", columns: tileColumns, multiplyColumns: multiplyNEON})
}

//go:noescape
func multiplySDOT(out []float32, outStride int, activations []byte, inputs int, weights []int8)

//go:noescape
func multiplyNEON(out []float32, outStride int, activations []byte, inputs int, weights []int8)
