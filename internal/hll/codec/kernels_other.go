//go:build !amd64

package codec

func (r *RegisterReader) decodeRun(out []byte) int { return r.decodeRunPortable(out) }

func (w *registerWriter) encodeRun(registers []byte) int { return w.encodeRunPortable(registers) }

func (r *ListReader) decodeCommon(out []uint32) int { return r.decodeCommonPortable(out) }
