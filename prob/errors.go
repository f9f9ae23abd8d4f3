package prob

import (
	"errors"
	"fmt"

	"xtcprob/internal/errs"
	"xtcprob/internal/format"
)

// Every error of this package is one of these for [errors.Is], unless it comes from a reader, a writer
// or the system, or is [io/fs.ErrClosed] or, on a big-endian CPU, [errors.ErrUnsupported].
var (
	// ErrOptions means that an option is out of range, or does not go with another.
	ErrOptions = errors.New("invalid options")
	// ErrMismatch means that two filters or sketches cannot be combined, or that a shared file has
	// other options than those asked for.
	ErrMismatch = errors.New("the options do not match")
	// ErrNoMemory means that the system would not give the memory for a filter or sketch.
	ErrNoMemory = errors.New("out of memory")
	// ErrShared means that a save would have replaced a shared file.
	ErrShared = errors.New("it is a shared file, which other programs may be adding to")

	// These say why stored bytes were refused.
	ErrFormat    = errors.New("the data is not a filter or sketch of xtc_prob")
	ErrKind      = errors.New("the data is a filter where a sketch is wanted, or the reverse")
	ErrTruncated = errors.New("the data is cut short")
	ErrDamaged   = errors.New("the data is damaged")
	ErrVersion   = errors.New("the data is from a newer release of xtc_prob")
)

// A reworded error has a more exact message than the error that it is.
type reworded struct {
	is      error
	message string
}

func (e *reworded) Error() string { return e.message }
func (e *reworded) Unwrap() error { return e.is }

var (
	errTrailing  = &reworded{ErrDamaged, "the data has trailing bytes after its end"}
	errEmpty     = &reworded{ErrTruncated, "it is empty, so it holds no filter or sketch"}
	errNotFilter = &reworded{ErrKind, "the data is a sketch, not a filter"}
	errNotSketch = &reworded{ErrKind, "the data is a filter, not a sketch"}
	errNil       = &reworded{ErrMismatch, "the other filter or sketch is nil"}
)

func because(err error, reason string, arguments ...any) error {
	return fmt.Errorf("%w: %s", err, fmt.Sprintf(reason, arguments...))
}

// errorOf serves where the caller has dealt with the codes that need a reason.
func errorOf(code errs.Code) error {
	switch code {
	case errs.OK:
		return nil
	case errs.NoMemory:
		return ErrNoMemory
	case errs.Version:
		return ErrVersion
	case errs.Unsupported:
		return because(errors.ErrUnsupported, "it needs a little-endian CPU")
	}
	return ErrDamaged
}

// refusal says why stored bytes that should hold the wanted kind gave that code.
func refusal(code errs.Code, fault format.Fault, wanted format.Kind) error {
	switch fault {
	case format.Foreign:
		return ErrFormat
	case format.CutShort:
		return ErrTruncated
	case format.Trailing:
		return errTrailing
	case format.Newer:
		return ErrVersion
	case format.OtherKind:
		if wanted == format.HLL {
			return errNotSketch
		}
		return errNotFilter
	}
	return errorOf(code)
}
