package estimate

import "math"

// PredictedError is the relative standard error of Count at n keys, times sqrt(m).
func PredictedError(precision int, n float64) float64 {
	t := Tally{Precision: precision}
	return t.likelihoodError(n) * math.Sqrt(t.registers())
}
