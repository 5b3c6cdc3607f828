package bert

import "golang.org/x/sys/cpu"

// hasVectorFloats says whether this processor can run floats_amd64.s.
var hasVectorFloats = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// vectorKernels returns those that this processor can run, the fastest first.
func vectorKernels() []kernel {
	var supported []kernel
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		supported = append(supported, kernel{name: "AVX-512 VNNI", columns: 4 * tileColumns, multiplyColumns: multiplyVNNI})
	}
	if cpu.X86.HasAVX2 {
		supported = append(supported, kernel{name: "AVX2", columns: tileColumns, multiplyColumns: multiplyAVX2})
	}
	return supported
}

//go:noescape
func multiplyVNNI(out []float32, outStride int, activations []byte, inputs int, weights []int8)

//go:noescape
func multiplyAVX2(out []float32, outStride int, activations []byte, inputs int, weights []int8)
