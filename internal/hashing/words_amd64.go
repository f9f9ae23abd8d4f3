package hashing

import "xtcprob/internal/cpu"

//go:noescape
func hash4(keys string, hashes *uint64, groups int)

//go:noescape
func hash8(keys string, hashes *uint64, groups int)

// hashWords writes the XXH3-64 of keys of 4 or 8 bytes that lie back to back.
func hashWords(keys string, width int, hashes []uint64) (done int) {
	const group = 8
	groups := len(hashes) / group
	if groups == 0 || len(keys) < width*len(hashes) || !cpu.HasKernels() {
		return 0
	}
	switch width {
	case 4:
		hash4(keys, &hashes[0], groups)
	case 8:
		hash8(keys, &hashes[0], groups)
	default:
		return 0
	}
	return groups * group
}
