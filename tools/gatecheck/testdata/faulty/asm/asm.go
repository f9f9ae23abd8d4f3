// Package asm holds the faults that only assembly can commit.
package asm

func JumpToGo()
func JumpTo(code uintptr)
func SetStack(stack uintptr)

func spawn() { go JumpToGo() }
