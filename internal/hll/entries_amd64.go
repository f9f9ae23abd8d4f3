//go:build direct

package hll

import "xtcprob/internal/hll/register"

const settlingBits = register.SettlingBits

// Only C calls the entries of entries_amd64.s, so Go's linker would drop them without this, which
// never runs.
func init() { keepEntries() }

func keepEntries()
