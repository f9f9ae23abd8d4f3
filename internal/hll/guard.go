package hll

// Options are those that the sketch was made with, and the hash that it took.
func (s *Sketch) Options() Options { return s.options() }

// Reshapes reports whether an add or a merge may change the sketch's form, or move its memory.
func (s *Sketch) Reshapes() bool { return s.form == hasTokens }
