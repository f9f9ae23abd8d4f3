package estimate

import "math"

// PredictedError is the relative standard error of Count at n keys, times sqrt(m).
func PredictedError(precision int, n float64) float64 {
	t := Tally{Precision: precision}
	return t.likelihoodError(n) * math.Sqrt(t.registers())
}

// LikeliestParts returns the keys only in A, only in B and in both, before any correction.
func LikeliestParts(joint *Joint, a, b *Set) [3]float64 {
	model := newJointModel(joint, a.Tallied, b.Tallied)
	return model.likeliest(a.Tallied, b.Tallied)
}
