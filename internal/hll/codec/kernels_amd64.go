package codec

import "xtcprob/internal/cpu"

//go:noescape
func decodeRunBMI2(r *RegisterReader, out []byte) (done int)

//go:noescape
func encodeRunBMI2(w *registerWriter, registers []byte) (left int)

//go:noescape
func decodeCommonBMI2(r *ListReader, out []uint32) (done int)

func (r *RegisterReader) decodeRun(out []byte) int {
	if cpu.HasKernels() {
		return decodeRunBMI2(r, out)
	}
	return r.decodeRunPortable(out)
}

func (w *registerWriter) encodeRun(registers []byte) int {
	if cpu.HasKernels() {
		return encodeRunBMI2(w, registers)
	}
	return w.encodeRunPortable(registers)
}

func (r *ListReader) decodeCommon(out []uint32) int {
	if len(r.data) >= 8 && cpu.HasKernels() {
		return decodeCommonBMI2(r, out)
	}
	return r.decodeCommonPortable(out)
}
