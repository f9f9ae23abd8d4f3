package bloom

import (
	"xtcprob/internal/hashing"
)

// toPrefetch gives a kernel a hash to prefetch for each that it handles: the next chunk if that is
// whole, or else, harmlessly, this one.
func (f *Filter) toPrefetch(hashes, ahead []uint64) *uint64 {
	if len(ahead) < len(hashes) {
		f.prefetch(ahead)
		return &hashes[0]
	}
	return &ahead[0]
}

func (f *Filter) addBlockedChunk(hashes, ahead []uint64) {
	if f.kernels {
		setBlocks(&f.view, hashes, f.toPrefetch(hashes, ahead))
		return
	}
	f.prefetch(ahead)
	for _, h := range hashes {
		f.addBlocked(hashing.Sum{First: h, Second: hashing.Golden})
	}
}

func (f *Filter) testBlockedChunk(hashes, ahead []uint64, found []byte) (hits int) {
	if f.kernels {
		return testBlocks(&f.view, hashes, f.toPrefetch(hashes, ahead), &found[0])
	}
	f.prefetch(ahead)
	for i, h := range hashes {
		found[i] = asByte(f.hasBlocked(hashing.Sum{First: h, Second: hashing.Golden}))
		hits += int(found[i])
	}
	return hits
}
