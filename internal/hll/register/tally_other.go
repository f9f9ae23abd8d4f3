//go:build !amd64

package register

func countByWindows(registers []byte, levels *Levels) (done int) { return 0 }
