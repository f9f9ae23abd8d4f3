package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/saved"
)

// statusOf is nil if it is unknown.
func statusOf(file *os.File) fs.FileInfo {
	status, _ := file.Stat()
	return status
}

func statInput(path string) (status fs.FileInfo, err error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// isStream reports whether an input may go on for ever, and can be read only once.
func isStream(path string) bool {
	status, err := statInput(path)
	return err == nil && !status.Mode().IsRegular()
}

// findInputs fails for an input that will not open, or that is the output, which may be nil. It
// opens none, since a named pipe would wait for its writer.
func findInputs(paths []string, output fs.FileInfo) error {
	for _, path := range paths {
		status, err := statInput(path)
		switch {
		case err != nil:
			err = err.(*fs.PathError).Err
		case status.IsDir():
			err = unix.EISDIR
		case status.Mode().IsRegular() && os.SameFile(status, output):
			err = errInputIsOutput
		case path != "-" && unix.Faccessat(unix.AT_FDCWD, path, unix.R_OK, unix.AT_EACCESS) == unix.EACCES:
			err = unix.EACCES
		}
		if err != nil {
			return fmt.Errorf("%s: %w", records.NameOf(path), err)
		}
	}
	return nil
}

var errInputIsOutput = errors.New("the input is also the output")

// savedFirst opens each input, and closes it after its use. The first saved one comes before the
// texts, so that they are hashed as it was. But no pipe is opened while an earlier one waits, since
// one program may write both.
func savedFirst(paths []string) iter.Seq2[*saved.Input, error] {
	return func(yield func(*saved.Input, error) bool) {
		opened := make([]*saved.Input, len(paths))
		first, err := findSaved(paths, opened)
		if err != nil {
			yield(nil, err)
			return
		}
		use := func(i int) bool {
			in := opened[i]
			if opened[i] = nil; in == nil {
				if in, err = saved.Open(paths[i]); err != nil {
					yield(nil, err)
					return false
				}
			}
			defer in.Close()
			return yield(in, nil)
		}
		for i, more := 0, use(first); more && i < len(paths); i++ {
			more = i == first || use(i)
		}
	}
}

// findSaved returns the index of the first saved input, or else 0. It leaves in opened what it has read from.
func findSaved(paths []string, opened []*saved.Input) (_ int, err error) {
	const mostKept = 8 // Each takes a descriptor and buffers, so further files are opened again.
	pipeWaits := false
	for i, path := range paths {
		readOnce := path == "-" || isStream(path)
		if readOnce && pipeWaits {
			continue
		}
		if opened[i], err = saved.Open(path); err != nil || opened[i].Kind != saved.Text {
			return i, err
		}
		if pipeWaits = pipeWaits || readOnce; !readOnce && i >= mostKept {
			opened[i].Close()
			opened[i] = nil
		}
	}
	return 0, nil
}
