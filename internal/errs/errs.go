// Package errs holds the library's result codes. They are constants because package initialisers,
// which errors.New variables need, never run in the default build.
package errs

// Code has the values of xtc_err_t.
type Code int32

const (
	OK          Code = 0
	Invalid     Code = -1
	NoMemory    Code = -2
	Unsupported Code = -3
	Range       Code = -4
	Version     Code = -9
	NotFound    Code = -11
	IO          Code = -12
	Exists      Code = -13
)
