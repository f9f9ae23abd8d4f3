// Package core is the command's only way to the library's filters and sketches. It gives them Go's
// usual errors and types.
//
// A core lives outside the Go heap, where the collector does not see the pointers that it holds. So
// nothing here lets a core keep the caller's memory: stored bytes are copied or mapped from their
// file, and never viewed. For the same reason, a Filter or Sketch keeps its memory until Free.
package core

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/hashing"
)

// ErrNoMemory means that a filter or sketch could not be made, or could not grow.
var ErrNoMemory = errors.New("out of memory")

var faults = map[format.Fault]error{
	format.Foreign:   errors.New("the data is not a filter or sketch of xtc_prob"),
	format.CutShort:  errors.New("the data is cut short"),
	format.Trailing:  errors.New("the data has trailing bytes after its end"),
	format.Damaged:   errors.New("the data is damaged"),
	format.Newer:     errors.New("the data is from a newer release of xtc_prob"),
	format.OtherKind: errOtherKind,
}

var errOtherKind = errors.New("the data is a filter, not a sketch")

func errorOf(code errs.Code) error {
	switch code {
	case errs.OK:
		return nil
	case errs.NoMemory:
		return ErrNoMemory
	case errs.Invalid:
		return unix.EINVAL
	case errs.Unsupported:
		return errors.ErrUnsupported
	}
	return fmt.Errorf("error %d of the library", code)
}

// causeOf prefers the system's reason for a failure, if it gave one.
func causeOf(code errs.Code, errno unix.Errno) error {
	if code != errs.OK && errno != 0 {
		return errno
	}
	return errorOf(code)
}

func pathOf(name string) file.Path { return file.Path(name + "\x00") }

// Hashing says how keys are hashed. Only filters or sketches that agree in it can be combined.
type Hashing struct {
	Function string
	Seed     uint64
}

var hashNames = map[hashing.Kind]string{
	hashing.XXH3: "xxh3", hashing.XXH128: "xxh128", hashing.Murmur3: "murmur3", hashing.FNV1a: "fnv1a",
}
