package tokenset

import "xtcprob/internal/mem"

// Package slices sorts by recursion, which direct calls do not allow.

// SortFew is an insertion sort, for a hundred tokens or so.
func SortFew(tokens []uint32) {
	for i, token := range tokens {
		for ; i > 0 && tokens[i-1] > token; i-- {
			tokens[i] = tokens[i-1]
		}
		tokens[i] = token
	}
}

// digitCounts counts the values of each byte of the tokens.
type digitCounts [4][256]uint32

// SortedSpace is the number of bytes that Sorted needs.
func (s *Set) SortedSpace() int { return mem.SizeOf[digitCounts]() + 2*4*s.Len() }

// Sorted returns the tokens in ascending order, inside scratch, which must be zeroed. It is a radix
// sort, so its time is linear whatever the tokens are.
func (s *Set) Sorted(scratch []byte) []uint32 {
	counts := &mem.View[digitCounts](scratch)[0]
	lists := mem.View[uint32](scratch[mem.SizeOf[digitCounts]():])
	from, to := s.List(lists), lists[s.Len():][:s.Len()]
	for _, token := range from {
		counts[0][byte(token)]++
		counts[1][byte(token>>8)]++
		counts[2][byte(token>>16)]++
		counts[3][token>>24]++
	}
	for digit := range counts {
		distribute(to, from, &counts[digit], 8*uint(digit))
		from, to = to, from
	}
	return from
}

// distribute orders the tokens by one byte, and keeps the order of those that agree in it.
func distribute(to, from []uint32, counts *[256]uint32, shift uint) {
	start := uint32(0)
	for value, count := range counts[:] {
		counts[value], start = start, start+count
	}
	for _, token := range from {
		next := &counts[byte(token>>(shift%32))]
		to[*next] = token
		*next++
	}
}
