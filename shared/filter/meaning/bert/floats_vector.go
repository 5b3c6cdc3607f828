//go:build amd64 || arm64

package bert

func fastestFloats() floatRoutines {
	if !hasVectorFloats {
		return portableFloats
	}
	return floatRoutines{
		add:       addVector,
		normalize: normalizeVector,
		rotate:    rotateVector,
		gate:      gateVector,
		softmax:   softmaxVector,
		mixFours:  mixFoursVector,
		quantize:  quantizeVector,
		rescale:   rescaleVector,
		multiply:  multiplyFloatsVector,
	}
}

// These are in floats.h.

//go:noescape
func addVector(sum, other []float32)

//go:noescape
func normalizeVector(out, in, gains []float32)

//go:noescape
func rotateVector(heads, angles []float32)

//go:noescape
func gateVector(values, gates []float32)

//go:noescape
func softmaxVector(scores []float32)

//go:noescape
func mixFoursVector(row []float32, stride int)

//go:noescape
func quantizeVector(out []byte, row []float32) float32

//go:noescape
func rescaleVector(sums, scales, offsets []float32, factor float32)

//go:noescape
func multiplyFloatsVector(out []float32, outStride int, a []float32, aStride int, b []float32, bStride, depth, columns int)
