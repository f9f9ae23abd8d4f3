package bloom

func (t *table) takeBlocked(s *step) (hits int) {
	if t.path == byGo {
		return t.takeKeyByKey(s)
	}
	// A kernel prefetches one block for each key: from the next chunk, unless that is too short.
	hashes, ahead := s.chunk.Firsts(), s.ahead.Firsts()
	if len(ahead) < len(hashes) {
		t.prefetch(ahead)
		ahead = hashes
	}
	switch s.action {
	case Add:
		addBlocks(t, hashes, &ahead[0])
		return 0
	case Test:
		return testBlocks(t, hashes, &ahead[0], &s.found[0])
	}
	return testAndAddBlocks(t, hashes, &ahead[0], &s.found[0])
}
