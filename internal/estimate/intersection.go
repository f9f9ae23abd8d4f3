package estimate

import "math"

// Intersection returns the number of keys in both of two sets, from the
// estimates of each and of their union, by Best or FromTokens.
func Intersection(a, b, union Interval) Interval {
	limit := min(a.Value, b.Value)
	if limit == 0 {
		return Interval{}
	}
	sets := overlap{a.Value, b.Value, a.standardError(), b.standardError(), union.standardError()}
	measured := a.Value + b.Value - union.Value
	value := min(max(measured, 0), limit)
	return Interval{
		Value: value,
		Low:   sets.farthestPlausible(value, 0),
		High:  sets.farthestPlausible(value, min(a.High, b.High)),
	}
}

// standardError undoes around.
func (i Interval) standardError() float64 { return (i.High - i.Low) / (2 * z95) }

// An overlap is two set sizes, and the standard errors of them and their union.
type overlap struct{ a, b, errorA, errorB, errorUnion float64 }

// farthestPlausible returns the size nearest to end that could well have been
// measured as value. Each size is judged by the error it would have itself: a
// small set that left a large one's registers unchanged may yet lie outside it.
func (o *overlap) farthestPlausible(value, end float64) float64 {
	plausible := value
	for size, i := end, 0; i < 40; i++ {
		if math.Abs(size-value) <= z95*o.standardError(size) {
			plausible = size
		} else {
			end = size
		}
		size = float64((plausible + end) / 2)
	}
	return plausible
}

// standardError is that of a + b - union, if the sets have shared keys in common.
// Two sketches' errors are correlated by about the share of keys they have in common.
func (o *overlap) standardError(shared float64) float64 {
	shared = min(shared, o.a, o.b)
	union := o.a + o.b - shared
	apart := float64(o.errorA*o.errorA) + float64(o.errorB*o.errorB) + float64(o.errorUnion*o.errorUnion)
	together := float64(o.errorA*o.errorB*shared) -
		float64(o.errorA*o.errorUnion*o.a) - float64(o.errorB*o.errorUnion*o.b)
	return math.Sqrt(max(apart+2*together/union, 0))
}
