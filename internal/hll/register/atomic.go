package register

import (
	"encoding/binary"
	"sync/atomic"

	"xtcprob/internal/mem"
)

// A concurrent sketch needs no lock because registers only grow, in any order. Go has no atomic
// bytes, so they change a word of eight at a time.

// RaiseAtomic is Raise for registers that other threads are using.
func RaiseAtomic(registers []byte, hash uint64) {
	index, register := Split(hash, uint64(len(registers)))
	for word := WordOf(registers, index); ; {
		before := atomic.LoadUint64(word)
		after := RaisedWord(before, index, register)
		if after == before || atomic.CompareAndSwapUint64(word, before, after) {
			return
		}
	}
}

// WordOf finds the word that holds the register at an index from Split.
func WordOf(registers []byte, index uint64) *uint64 {
	return mem.As[uint64](mem.PointerTo(mem.At(registers, index&^7)))
}

// RaisedWord is the value of that word after the hash that was Split.
func RaisedWord(word, index uint64, register uint) uint64 {
	shift := 8 * (index ^ firstByte()) % 64
	old := byte(word >> shift)
	return word ^ uint64(old^raised(uint(old), register))<<shift
}

func raiseAllAtomicPortable(registers []byte, hashes []uint64) {
	for _, hash := range hashes {
		RaiseAtomic(registers, hash)
	}
}

// firstByte is which byte of a word comes first in memory, counting from the least significant.
func firstByte() uint64 { return uint64(binary.NativeEndian.Uint16([]byte{0, 7}) % 256) }

// FoldAtomic is Fold into registers that other threads are using. It folds into a private word, and
// merges that.
func FoldAtomic(dst, src []byte, from, drop int) {
	perWord := 8 << drop
	for len(src) > 0 {
		var word [1]uint64
		folded, n := mem.View[byte](word[:]), min(len(src), perWord-from%perWord)
		Fold(folded, src[:n], from%perWord, drop)
		mergeWordAtomic(&mem.View[uint64](dst)[from/perWord], folded)
		src, from = src[n:], from+n
	}
}

func mergeWordAtomic(word *uint64, src []byte) {
	for {
		before := atomic.LoadUint64(word)
		after := [1]uint64{before}
		Merge(mem.View[byte](after[:]), src)
		if after[0] == before || atomic.CompareAndSwapUint64(word, before, after[0]) {
			return
		}
	}
}

// MergeAtomic merges into a private copy, and publishes the words that changed. A stretch in which
// another thread got there first is done again.
func MergeAtomic(dst, src []byte) {
	var buffer mem.ReadBuffer
	const half = len(buffer) / 2
	for words := mem.View[uint64](dst); len(src) > 0; {
		before := mem.Stable(words[:min(len(src)/8, half)], true, &buffer)
		after := buffer[half:][:copy(buffer[half:], before)]
		Merge(mem.View[byte](after), src[:8*len(after)])
		done := 0
		for done < len(after) && (after[done] == before[done] ||
			atomic.CompareAndSwapUint64(&words[done], before[done], after[done])) {
			done++
		}
		words, src = words[done:], src[8*done:]
	}
}
