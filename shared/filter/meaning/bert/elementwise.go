package bert

import "math"

func add(sum, other panel) {
	other = other[:len(sum)]
	for i := range sum {
		sum[i] += other[i]
	}
}

// layerNorm gives each token's values a mean of 0 and a variance of 1, and then a learned scale and shift.
type layerNorm struct {
	scale, shift []float32
}

func (n layerNorm) apply(p panel) {
	const epsilon = 1e-12
	for lane := range lanes {
		var sum, sumOfSquares float64
		for i := lane; i < len(p); i += lanes {
			value := float64(p[i])
			sum += value
			sumOfSquares += value * value
		}
		mean := sum / hiddenSize
		variance := max(sumOfSquares/hiddenSize-mean*mean, 0)
		centre := float32(mean)
		factor := float32(1 / math.Sqrt(variance+epsilon))
		for row, scale := range n.scale {
			i := row*lanes + lane
			p[i] = (p[i]-centre)*factor*scale + n.shift[row]
		}
	}
}

// softmax turns each lane's scores, multiplied by scale, into shares that add up to 1.
func softmax(p panel, scale float32) {
	for lane := range lanes {
		largest := p[lane]
		for i := lane; i < len(p); i += lanes {
			if p[i] > largest {
				largest = p[i]
			}
		}
		var sum float32
		for i := lane; i < len(p); i += lanes {
			share := exponential.at((p[i] - largest) * scale)
			p[i] = share
			sum += share
		}
		factor := 1 / sum
		for i := lane; i < len(p); i += lanes {
			p[i] *= factor
		}
	}
}

// A long text needs each of these a million times, and package math would take longer than all the matrix products.
var (
	gelu        = newCurve(-8, 8, func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 })
	exponential = newCurve(-24, 0, math.Exp)
)

const curveSegments = 1024

// A curve follows a function with straight segments, to within 0.0001. The first and last go on for ever, so the
// function must be as good as straight beyond them.
type curve struct {
	from     float32
	perUnit  float32 // segments
	segments [curveSegments]struct{ slope, intercept float32 }
}

func newCurve(from, to float64, f func(float64) float64) *curve {
	step := (to - from) / curveSegments
	c := &curve{from: float32(from), perUnit: float32(1 / step)}
	for i := range c.segments {
		x := from + float64(i)*step
		slope := (f(x+step) - f(x)) / step
		c.segments[i].slope = float32(slope)
		c.segments[i].intercept = float32(f(x) - slope*x)
	}
	return c
}

func (c *curve) at(x float32) float32 {
	i := int((x - c.from) * c.perUnit)
	segment := &c.segments[min(max(i, 0), curveSegments-1)]
	return segment.slope*x + segment.intercept
}

func (c *curve) apply(p panel) {
	for i, x := range p {
		p[i] = c.at(x)
	}
}
