package estimate

import "math"

// modelMargin allows for the correlations in overlap.standardError being
// approximate. Measured errors exceed the model's most at a few keys a register.
const modelMargin = 1.07

// Intersection returns the number of keys in both of two sets, from the
// estimates of each and of their union, by Best or FromTokens. Neither its Value
// nor its High exceeds that of either set.
func Intersection(a, b, union Interval) Interval {
	smaller, larger := min(a.Value, b.Value), max(a.Value, b.Value)
	if smaller == 0 {
		return Interval{}
	}
	value := min(max(smaller-(union.Value-larger), 0), smaller)
	sets := overlap{a.Value, b.Value, a.standardError(), b.standardError(), union.standardError()}
	return Interval{
		Value: value,
		Low:   sets.farthestPlausible(value, 0),
		High:  sets.farthestPlausible(value, min(a.High, b.High)),
	}
}

func (i Interval) standardError() float64 { return (i.High - i.Low) / (2 * z95) }

// An overlap is two set sizes, and the standard errors of them and their union.
type overlap struct{ a, b, errorA, errorB, errorUnion float64 }

// farthestPlausible returns, by bisection, the size nearest to end that could
// well have been measured as value. Each size is judged by the error it would
// have itself: a small set that left a large one's registers unchanged may yet
// lie outside it.
func (o *overlap) farthestPlausible(value, end float64) float64 {
	const halvings = 32
	plausible, size, slack := value, end, o.halfStep()
	for range halvings {
		if math.Abs(size-value) <= float64(z95*modelMargin*o.standardError(size))+slack {
			plausible = size
		} else {
			end = size
		}
		size = float64((plausible + end) / 2)
	}
	return plausible
}

// halfStep is half of what one changed register adds to the union's estimate.
// Where few change, errors come in such steps rather than on a bell curve.
func (o *overlap) halfStep() float64 {
	if o.errorUnion == 0 {
		return 0
	}
	return 0.5 + o.errorUnion*o.errorUnion/max(o.a, o.b)
}

// standardError is that of a + b - union, if the sets have shared keys in common.
// Two sketches' errors are correlated by about the share of all their keys that
// are in both, as the least hashes of two sets are.
func (o *overlap) standardError(shared float64) float64 {
	shared = min(shared, o.a, o.b)
	union := o.a + o.b - shared
	variances := float64(o.errorA*o.errorA) + float64(o.errorB*o.errorB) + float64(o.errorUnion*o.errorUnion)
	covariances := float64(o.errorA*o.errorB*shared) -
		float64(o.errorA*o.errorUnion*o.a) - float64(o.errorB*o.errorUnion*o.b)
	return math.Sqrt(max(variances+2*covariances/union, 0))
}
