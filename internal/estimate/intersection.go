package estimate

import "math"

// modelMargin allows for errors that are not quite on a bell curve, as with few registers.
const modelMargin = 1.03

// A Set is what one sketch says of its keys in the registers of a Joint.
type Set struct {
	// Count is by Best, or from its tokens.
	Count Interval
	// Tallied is its value before WithoutTokens.
	Tallied float64
	// HasTokens means that Tallied is all but exact. Only set A may have them.
	HasTokens bool
}

// Intersection returns the number of keys in both of two sets, by their joint likelihood.
func Intersection(joint *Joint, a, b *Set) Interval {
	if a.Tallied == 0 || b.Tallied == 0 {
		return Interval{}
	}
	o := overlap{set: a}
	o.fit(joint, b)
	most := min(a.Count.High, b.Count.High)
	return Interval{o.value, o.farthestPlausible(0), o.farthestPlausible(most)}.SharedBy(a, b)
}

// SharedBy limits an overlap, so that neither its Value nor its High exceeds that of either set.
func (i Interval) SharedBy(a, b *Set) Interval {
	if !a.Count.Bounded() || !b.Count.Bounded() { // What hides a set's keys hides shared ones too.
		i.Low, i.High = 0, maxCount
	}
	value := min(i.Value, a.Count.Value, b.Count.Value)
	return Interval{value, min(i.Low, value), max(min(i.High, a.Count.High, b.Count.High), value)}
}

// An overlap is a model that has been fitted to two sets.
type overlap struct {
	model jointModel
	set   *Set // A
	// value is the likeliest number of shared keys, and sizeA and sizeB go with it.
	value, sizeA, sizeB float64
	// slack is half of what one cell changes. Where few cells decide, errors come in such steps.
	slack float64
}

func (o *overlap) fit(joint *Joint, b *Set) {
	a := o.set
	o.model = newJointModel(joint, a.Tallied, b.Tallied)
	sizes := o.model.likeliest(a.Tallied, b.Tallied)
	for i := range sizes {
		sizes[i] /= 1 + likelihoodBias/float64(joint.Registers)
	}
	o.value, o.sizeA, o.sizeB = sizes[shared], sizes[onlyA]+sizes[shared], sizes[onlyB]+sizes[shared]
	o.slack = 0.5 / max(o.model.chanceToShow(), 1/maxCount)
	if a.HasTokens {
		covariance := o.model.covarianceAt(sizes)
		o.value += float64(fractionOfError(&covariance) * (a.Tallied - o.sizeA))
		o.sizeA = a.Tallied
		o.slack += float64((a.Count.High - a.Count.Low) / 2)
	} else if joint.Registers == 1<<joint.Precision {
		o.value = float64(o.value * max(1, leastWithoutTokens/min(o.sizeA, o.sizeB)))
	}
	if o.value < 1000*leastSize { // an empty part, however it was corrected
		o.value = 0
	}
}

// fractionOfError is how much of an error in the size of A is, on average, an error in the shared part.
func fractionOfError(covariance *matrix) float64 {
	withA := covariance.times(parts{onlyA: 1, shared: 1})
	return min(max(withA[shared]/max(withA[onlyA]+withA[shared], leastSize*leastSize), 0), 1)
}

// standardError is that of the value, if the sets share so many keys.
func (o *overlap) standardError(keys float64) float64 {
	sizes := partsOf(o.sizeA, o.sizeB, keys)
	// With nothing shared, the information comes mostly from chance matches of high ranks. They are
	// too rare to help a typical pair of sketches, and a few shared keys discount them.
	sizes[shared] = max(sizes[shared], o.value/3)
	covariance := o.model.covarianceAt(sizes)
	weights := parts{shared: 1}
	if o.set.HasTokens {
		fraction := fractionOfError(&covariance)
		weights = parts{onlyA: -fraction, shared: 1 - fraction}
	}
	return math.Sqrt(max(weights.dot(covariance.times(weights)), 0))
}

// plausible reports whether sets that share so many keys could well have given the value. Each
// number is judged by the error that it would have itself: a small set that left no mark outside a
// large one may yet lie outside it.
func (o *overlap) plausible(keys float64) bool {
	return math.Abs(keys-o.value) <= float64(z95*modelMargin*o.standardError(keys))+o.slack
}

// farthestPlausible returns the plausible number nearest to end. It bisects the distance from the
// value on a log scale, since that can be half a key or billions.
func (o *overlap) farthestPlausible(end float64) float64 {
	const closeEnough = 1.005
	near, far := o.slack, math.Abs(end-o.value)
	if far <= near || o.plausible(end) {
		return end
	}
	direction := math.Copysign(1, end-o.value)
	for far > near*closeEnough {
		if middle := math.Sqrt(near * far); o.plausible(o.value + float64(direction*middle)) {
			near = middle
		} else {
			far = middle
		}
	}
	return max(o.value+float64(direction*far), 0)
}
