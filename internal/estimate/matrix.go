package estimate

import "math"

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
