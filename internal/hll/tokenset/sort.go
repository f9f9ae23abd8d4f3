package tokenset

import "xtcprob/internal/mem"

// Package slices sorts by recursion, which direct calls do not allow.

// MaxShortList is the most tokens that SortShortList takes.
const MaxShortList = 128

// SortShortList is an insertion sort, which needs no scratch memory.
func SortShortList(tokens []uint32) {
	if len(tokens) > 12 {
		orderRoughly(tokens)
	}
	for i, token := range tokens {
		for ; i > 0 && tokens[i-1] > token; i-- {
			tokens[i] = tokens[i-1]
		}
		tokens[i] = token
	}
}

// orderRoughly sorts by the top seven bits, which leaves random tokens near their places.
//
//go:noinline // to keep its arrays out of its callers' frames
func orderRoughly(tokens []uint32) {
	var next [128]uint8
	for _, token := range tokens {
		next[token>>25]++
	}
	start := uint8(0)
	for top, count := range next[:] {
		next[top], start = start, start+count
	}
	var unordered [MaxShortList]uint32
	for _, token := range unordered[:copy(unordered[:], tokens)] {
		tokens[next[token>>25]] = token
		next[token>>25]++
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
