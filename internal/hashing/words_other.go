//go:build !amd64

package hashing

func hashWords(keys string, width int, hashes []uint64) (done int) { return 0 }
