package text

import (
	"math"
	"strconv"
)

// Chance writes a probability as a percentage with some decimals. A model is never certain, so one that would round
// to 0% or 100% is written as "<1%" or ">99%", or as "<0.1%" and so on.
func Chance(probability float64, decimals int) string {
	format := func(percent float64) string { return strconv.FormatFloat(percent, 'f', decimals, 64) + "%" }
	step := math.Pow10(-decimals)
	switch rounded := format(100 * probability); rounded {
	case format(0):
		return "<" + format(step)
	case format(100):
		return ">" + format(100-step)
	default:
		return rounded
	}
}
