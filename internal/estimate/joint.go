package estimate

import (
	"math"

	"xtcprob/internal/fmath"
)

// Two sets fall into three parts: the keys only in A, only in B, and in both. A cell is one rank of
// one register, and a key hits it with a chance r. If the parts have Poisson sizes with means a, b
// and x, then each part hits each cell independently, with chance A = 1 - exp(-a r), B or X:
//
//	hit in neither sketch    (1-A) (1-B) (1-X)
//	in A alone               A (1-B) (1-X), and likewise for B
//	in both                  X + (1-X) A B
//
// A register knows its cells from two below its highest rank upward. Where only one sketch knows a
// cell, the chance is that of a + x keys, or of b + x.

// The ways in which a cell can be hit: the indexes of Cells.Both.
const (
	HitNeither = iota
	HitA
	HitB
	HitBoth
)

// Cells counts the cells of one rank, by which sketches know them and which have them hit.
type Cells struct {
	Both         [4]uint32
	OnlyA, OnlyB [2]uint32 // missed, and hit
}

// A Joint is all that Intersection needs to know of the registers of two sketches.
type Joint struct {
	Precision int
	Registers int // those that were tallied
	Ranks     [64]Cells
}

// lastRank is the rank that stands for all from it upward, where those are too rare to matter singly.
func (j *Joint) lastRank() int {
	const unseenRanksKept = 4
	maxRank := 65 - j.Precision
	k := maxRank
	for ; k > 1; k-- {
		if c := &j.Ranks[k]; c.Both[HitA]|c.Both[HitB]|c.Both[HitBoth]|c.OnlyA[1]|c.OnlyB[1] != 0 {
			break
		}
	}
	return min(k+unseenRanksKept, maxRank)
}

// A jointModel is the likelihood of a Joint, as a function of the sizes of the parts.
type jointModel struct {
	joint    *Joint
	lastRank int
	// ridge is a trace of information on each part. It keeps the matrix invertible where a large
	// set hides every cell of a small one.
	ridge parts
}

// newJointModel takes the sizes of the two sets, which must be above zero.
func newJointModel(joint *Joint, a, b float64) jointModel {
	const faint = 1e-4
	smaller := min(a, b)
	return jointModel{joint, joint.lastRank(), parts{faint / (a * a), faint / (b * b), faint / (smaller * smaller)}}
}

// leastSize stands for an empty part, so that no chance in the model is zero.
const leastSize = 1e-6

// partsOf returns the parts of sets of a and b keys that have so many in common.
func partsOf(a, b, common float64) parts {
	return parts{max(a-common, leastSize), max(b-common, leastSize), max(common, leastSize)}
}

// slopes is the gradient of the log-likelihood, and its Fisher information given which cells are known.
type slopes struct {
	score       parts
	information matrix
}

// add takes in one outcome of `known` cells, with the gradient of the logarithm of its chance.
func (s *slopes) add(observed uint32, known, chance, a, b, x float64) {
	n, weight := float64(observed), known*chance
	s.score[onlyA] += float64(n * a)
	s.score[onlyB] += float64(n * b)
	s.score[shared] += float64(n * x)
	s.information[onlyA][onlyA] += float64(weight * a * a)
	s.information[onlyA][onlyB] += float64(weight * a * b)
	s.information[onlyA][shared] += float64(weight * a * x)
	s.information[onlyB][onlyB] += float64(weight * b * b)
	s.information[onlyB][shared] += float64(weight * b * x)
	s.information[shared][shared] += float64(weight * x * x)
}

// addRank takes in the cells of one rank, which each part hits with the given chance.
func (s *slopes) addRank(c *Cells, r float64, hit *parts) {
	hitA, hitB, hitX := hit[onlyA], hit[onlyB], hit[shared]
	missA, missB, missX := 1-hitA, 1-hitB, 1-hitX
	if known := float64(c.Both[HitNeither] + c.Both[HitA] + c.Both[HitB] + c.Both[HitBoth]); known > 0 {
		s.add(c.Both[HitNeither], known, missA*missB*missX, -r, -r, -r)
		s.add(c.Both[HitA], known, hitA*missB*missX, r*missA/hitA, -r, -r)
		s.add(c.Both[HitB], known, missA*hitB*missX, -r, r*missB/hitB, -r)
		both := hitX + float64(missX*hitA*hitB)
		scale := r * missX / both
		s.add(c.Both[HitBoth], known, both, scale*missA*hitB, scale*hitA*missB, scale*(1-float64(hitA*hitB)))
	}
	if known := float64(c.OnlyA[0] + c.OnlyA[1]); known > 0 {
		either := hitX + float64(missX*hitA)
		slope := r * missA * missX / either
		s.add(c.OnlyA[0], known, missA*missX, -r, 0, -r)
		s.add(c.OnlyA[1], known, either, slope, 0, slope)
	}
	if known := float64(c.OnlyB[0] + c.OnlyB[1]); known > 0 {
		either := hitX + float64(missX*hitB)
		slope := r * missB * missX / either
		s.add(c.OnlyB[0], known, missB*missX, 0, -r, -r)
		s.add(c.OnlyB[1], known, either, 0, slope, slope)
	}
}

// cellChance is the chance that a key hits one cell of rank k. The last two ranks are equally likely.
func (m *jointModel) cellChance(k int) float64 {
	return fmath.Pow2(-min(k, m.lastRank-1)) / float64(m.joint.Registers)
}

// slopesAt needs every size to be above zero.
func (m *jointModel) slopesAt(sizes parts) (s slopes) {
	r := m.cellChance(m.lastRank)
	var hit parts
	for i, size := range sizes {
		hit[i] = -fmath.Expm1(float64(-size * r))
		s.information[i][i] = m.ridge[i]
	}
	for k := m.lastRank; k >= 1; k-- {
		s.addRank(&m.joint.Ranks[k], r, &hit)
		if k < m.lastRank {
			r += r
			for i, chance := range hit {
				hit[i] = float64(chance * (2 - chance))
			}
		}
	}
	s.information.mirror()
	return s
}

// likeliest climbs from the sizes of the sets to the parts that best explain the cells, by Fisher scoring.
func (m *jointModel) likeliest(a, b float64) parts {
	sizes := partsOf(a, b, float64(min(a, b)/2))
	// It takes about five steps. With few cells, full steps can swing around the peak without end.
	const fullSteps, mostSteps, settled = 8, 40, 1e-6
	for step := range mostSteps {
		s := m.slopesAt(sizes)
		move, gain := s.bestMove(sizes)
		for i := range sizes {
			if step >= fullSteps {
				move[i] = float64(move[i] / 2)
			}
			sizes[i] = min(max(sizes[i]+move[i], leastSize), maxCount)
		}
		if gain < settled {
			break
		}
	}
	return sizes
}

// bestMove returns the move that gains most log-likelihood, taken as a quadratic, and leaves no size
// below leastSize. It tries each choice of sizes to hold at that bound.
func (s *slopes) bestMove(sizes parts) (best parts, bestGain float64) {
	for held := range 1 << len(sizes) {
		system, goal := s.information, s.score
		for i, size := range sizes {
			if held>>i&1 != 0 {
				system[i], goal[i] = parts{}, leastSize-size
				system[i][i] = 1
			}
		}
		inverse := system.inverse()
		move, allowed := inverse.times(goal), true
		for i, size := range sizes {
			if held>>i&1 != 0 {
				move[i] = leastSize - size
			}
			allowed = allowed && move[i] >= leastSize-size && move[i] <= maxCount
		}
		if !allowed {
			continue
		}
		gain := move.dot(s.score) - float64(move.dot(s.information.times(move))/2)
		if held == 0 {
			return move, gain
		}
		if gain > bestGain {
			best, bestGain = move, gain
		}
	}
	return best, bestGain
}

// covarianceAt is that of the likeliest sizes, if the parts have exactly the given ones.
func (m *jointModel) covarianceAt(sizes parts) matrix {
	s := m.slopesAt(sizes)
	covariance := s.information.inverse()
	for i, size := range sizes {
		covariance[i][i] -= size // The model lets each size vary as a Poisson count. It does not.
	}
	return covariance
}

// chanceToShow is the chance that a new key of one set hits a cell which the other is known to miss,
// for the set that has the lower chance.
func (m *jointModel) chanceToShow() float64 {
	var missedByA, missedByB float64
	for k := 1; k <= m.lastRank; k++ {
		both := &m.joint.Ranks[k].Both
		missedByA += float64(float64(both[HitNeither]+both[HitB]) * m.cellChance(k))
		missedByB += float64(float64(both[HitNeither]+both[HitA]) * m.cellChance(k))
	}
	return min(missedByA, missedByB)
}

// The parts of two sets.
const (
	onlyA = iota
	onlyB
	shared
)

// parts has a number for each part.
type parts [3]float64

func (p parts) dot(q parts) float64 {
	return float64(p[0]*q[0]) + float64(p[1]*q[1]) + float64(p[2]*q[2])
}

type matrix [3]parts

func (m *matrix) times(p parts) parts { return parts{m[0].dot(p), m[1].dot(p), m[2].dot(p)} }

// mirror copies the upper triangle to the lower.
func (m *matrix) mirror() { m[1][0], m[2][0], m[2][1] = m[0][1], m[0][2], m[1][2] }

// inverse needs a positive diagonal. Its result is finite even if the matrix is singular.
func (m *matrix) inverse() (inverse matrix) {
	var cofactors matrix
	for i := range 3 {
		for j := range 3 {
			below, right, above, left := (i+1)%3, (j+1)%3, (i+2)%3, (j+2)%3
			cofactors[i][j] = float64(m[below][right]*m[above][left]) - float64(m[below][left]*m[above][right])
		}
	}
	const rounding = 0x1p-52
	scale := 1 / max(math.Abs(m[0].dot(cofactors[0])), m[0][0]*m[1][1]*m[2][2]*rounding)
	for i := range 3 {
		for j := range 3 {
			inverse[i][j] = float64(cofactors[j][i] * scale)
		}
	}
	return inverse
}
