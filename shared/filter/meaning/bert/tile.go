package bert

// A kernel computes one tile of a product: a few rows, whose sums stay in registers until they are complete.
type kernel struct {
	name         string
	rows         int
	multiplyTile func(out []float32, outStride int, a []float32, rowStride, columnStride int, b, bias []float32)
}

// kernels are those that this processor can run, the fastest first.
var kernels = append(vectorKernels(), kernel{name: "portable", rows: 1, multiplyTile: multiplyRowPortable})

func multiplyRowPortable(out []float32, _ int, a []float32, _, columnStride int, b, bias []float32) {
	// Eight sums at a time stay in registers.
	for lane := 0; lane < lanes; lane += 8 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for column := range len(b) / lanes {
			weight := a[column*columnStride]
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
			out[lane+i] = sum + bias[0]
		}
	}
}
