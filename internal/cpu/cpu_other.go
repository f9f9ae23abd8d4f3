//go:build !amd64 && !arm64

package cpu

func detect() level { return portable }
