package saved

import (
	"io"
	"os"

	"xtcprob/cmd/xtc-prob/internal/core"
	"xtcprob/cmd/xtc-prob/internal/table"
)

// startOf returns enough of a regular file to tell what it holds.
func startOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, core.StartSize))
}

func isSaved(start []byte) bool {
	return core.IsStored(start) || table.Is(func(size int) []byte { return start[:min(size, len(start))] })
}

// startOfRegular is empty for any other kind of file, since reading would use up a pipe.
func startOfRegular(path string) []byte {
	if status, err := os.Stat(path); err != nil || !status.Mode().IsRegular() {
		return nil
	}
	start, _ := startOf(path)
	return start
}

// IsSaved reports whether path is a regular file that holds a filter, sketch or table.
func IsSaved(path string) bool { return isSaved(startOfRegular(path)) }

// IsLive reports whether path is a file that programs share, and change in place.
func IsLive(path string) bool { return core.IsLive(startOfRegular(path)) }

// IsPacked reports whether the saved sketch at path has the packed form.
func IsPacked(path string) bool { return core.IsPacked(startOfRegular(path)) }
