package format

import "xtcprob/internal/errs"

// A Fault is the reason why stored bytes are refused.
type Fault uint8

const (
	NoFault   Fault = iota
	Foreign         // not written by this library
	CutShort        // the end is missing
	Trailing        // more bytes follow the end
	Damaged         // a wrong checksum, or contents that no release writes
	Newer           // a version, kind or encoding that this release does not know
	OtherKind       // a filter where a sketch is wanted, or the reverse
)

// Code is the error that a caller gets for the fault.
func (f Fault) Code() errs.Code {
	switch f {
	case NoFault:
		return errs.OK
	case Newer:
		return errs.Version
	}
	return errs.Invalid
}
