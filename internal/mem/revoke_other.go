//go:build !linux

package mem

// Revoke has nothing to do, since files are mapped only on Linux.
func (Mapping) Revoke() {}
