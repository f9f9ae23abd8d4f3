//go:build direct

package asm

func init() { keepEntries() }

func keepEntries()
