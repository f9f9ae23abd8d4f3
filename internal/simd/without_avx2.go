//go:build !amd64

package simd

// These kernels exist for amd64 alone. Elsewhere, the callers' Go code does everything.

func HashWords(keys string, width int, hashes []uint64) (done int)               { return 0 }
func AddHashes(registers []byte, hashes []uint64, carried *[512]byte) (done int) { return 0 }
func CountLevels(registers []byte, levels *Levels) (done int)                    { return 0 }

func HasProbes() bool      { return false }
func HasFastGathers() bool { return false }

// These are never called, since HasProbes is false.

func Set(*Filter, uint64)                                  {}
func Test(*Filter, uint64) bool                            { return false }
func SetShort(*Filter, string)                             {}
func TestShort(*Filter, string) bool                       { return false }
func SetRound(*Filter, []uint64, uint32, bool)             {}
func TestRound(*Filter, []uint64, uint32, bool, *byte) int { return 0 }
func TestEights(*Filter, []uint64, *byte) int              { return 0 }
func SetBlocks(*Filter, []uint64, *uint64)                 {}
func TestBlocks(*Filter, []uint64, *uint64, *byte) int     { return 0 }
