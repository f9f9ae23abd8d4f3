package tokenset

// FirstSlot is where the search for a token starts.
func (s *Set) FirstSlot(token uint32) *uint32 { return &s.slots[s.home(token)*bucketSlots] }
