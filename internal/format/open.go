package format

import "math"

// These functions read stored bytes in place, and allocate nothing.

// Peek reads the header alone, from the first HeaderSize bytes or fewer.
func Peek(data []byte, want Kind, header *Header) Fault {
	const unknownSize = math.MaxInt64
	if fault := header.decode(data, unknownSize); fault != NoFault {
		return fault
	}
	return header.validate(want)
}

// Open checks the envelope of data, which must hold one stored form and nothing more. It returns
// the payload, whose contents are for the caller to check.
func Open(data []byte, want Kind, header *Header) ([]byte, Fault) {
	payload, fault := header.findPayload(data)
	switch {
	case (fault == CutShort || fault == Trailing) && intact(data):
		return nil, Damaged // Only the stated size is wrong.
	case fault != NoFault:
		return nil, fault
	case header.Envelope != Placed && !intact(data):
		return nil, Damaged
	}
	return payload, header.validate(want)
}

func (h *Header) findPayload(data []byte) ([]byte, Fault) {
	if fault := h.decodeAndMeasure(data, uint64(len(data))); fault != NoFault {
		return nil, fault
	}
	end := len(data) - h.Envelope.trailerSize()
	return data[end-int(h.PayloadSize) : end], NoFault
}

func (e Envelope) trailerSize() int {
	switch e {
	case Export:
		return checksumSize
	case Packed:
		return packedChecksumSize
	}
	return 0
}

func intact(data []byte) bool {
	if startsLike(data, packedMagic) {
		return packedIntact(data)
	}
	return exportIntact(data)
}

// HasLongMagic reports whether data starts with a whole magic that no text has, whatever follows it.
// That of a packed sketch is too short to tell.
func HasLongMagic(data []byte) bool {
	return len(data) >= len(exportMagic) && (startsLike(data, exportMagic) || startsLike(data, PlacedMagic))
}
