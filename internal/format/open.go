package format

// These functions read stored bytes in place, and allocate nothing.

// Peek reads the header alone, from the first HeaderSize bytes or fewer.
func Peek(data []byte, want Kind, header *Header) Fault {
	if fault := header.decode(data); fault != Sound {
		return fault
	}
	return header.judge(want)
}

// Open checks the envelope of data, which must hold one stored form and nothing more. It returns
// the payload, whose contents are for the caller to check.
func Open(data []byte, want Kind, header *Header) ([]byte, Fault) {
	payload, fault := header.locate(data)
	if fault != Sound {
		return nil, fault
	}
	if !intact(data) {
		return nil, Damaged
	}
	return payload, header.judge(want)
}

// OpenTrusted is Open without the checksum, so it reads only the header.
func OpenTrusted(data []byte, want Kind, header *Header) ([]byte, Fault) {
	payload, fault := header.locate(data)
	if fault != Sound {
		return nil, fault
	}
	return payload, header.judge(want)
}

// Diagnose is Open for any kind. It takes the time to tell a damaged size from a wrong length.
func Diagnose(data []byte, header *Header) ([]byte, Fault) {
	payload, fault := Open(data, Any, header)
	if (fault == CutShort || fault == Trailing) && intact(data) {
		fault = Damaged
	}
	return payload, fault
}

func (h *Header) locate(data []byte) ([]byte, Fault) {
	if fault := h.decode(data); fault != Sound {
		return nil, fault
	}
	if fault := h.fits(uint64(len(data))); fault != Sound {
		return nil, fault
	}
	end := len(data) - checksumSize
	if h.Packed {
		end = len(data) - packedChecksumSize
	}
	return data[end-int(h.PayloadSize) : end], Sound
}

func intact(data []byte) bool {
	if StartsLike(data, packedMagic) {
		return packedIntact(data)
	}
	return exportIntact(data)
}
