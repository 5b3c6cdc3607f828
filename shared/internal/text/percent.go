package text

import (
	"math"
	"strconv"
)

// Percent writes a share as a percentage with some decimals, such as "12.5%".
func Percent(share float64, decimals int) string {
	return strconv.FormatFloat(RoundPercent(share, decimals), 'f', decimals, 64) + "%"
}

// RoundPercent returns the number that Percent writes.
func RoundPercent(share float64, decimals int) float64 {
	return math.Round(share*math.Pow10(decimals+2)) / math.Pow10(decimals)
}

// Chance writes a probability as Percent does. A model is never certain, so one that would round to 0% or 100% is
// written as "<1%" or ">99%", or as "<0.1%" and so on.
func Chance(probability float64, decimals int) string {
	step := math.Pow10(-decimals - 2)
	switch RoundPercent(probability, decimals) {
	case 0:
		return "<" + Percent(step, decimals)
	case 100:
		return ">" + Percent(1-step, decimals)
	default:
		return Percent(probability, decimals)
	}
}
