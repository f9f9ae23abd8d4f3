package records

import (
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// compressedFiles are the output of seq 200, as each format's own program compressed it.
func compressedFiles(t testing.TB) map[string]string {
	files := map[string]string{}
	for name, suffix := range map[string]string{"gzip": "gz", "bzip2": "bz2", "xz": "xz", "zstd": "zst"} {
		file, err := os.ReadFile("testdata/200." + suffix)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(file)
	}
	return files
}

func inGzip(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	w.Write([]byte(text))
	w.Close()
	return out.String()
}

func numbers() (lines []string) {
	for i := range 200 {
		lines = append(lines, strconv.Itoa(i+1))
	}
	return lines
}

func TestCompressedMembers(t *testing.T) {
	files := compressedFiles(t)
	for _, file := range files {
		wantKeys(t, Options{}, file, numbers()...)
		wantKeys(t, Options{}, file+file, slices.Repeat(numbers(), 2)...)
	}
	wantKeys(t, Options{}, "\x50\x2a\x4d\x18\x01\x00\x00\x00x"+files["zstd"], numbers()...)
	wantKeys(t, Options{}, "BZh9\x17rE8P\x90\x00\x00\x00\x00")
}

func TestCompressedDataThatIsCutShort(t *testing.T) {
	const longestSignature = 10
	for name, file := range compressedFiles(t) {
		for size := longestSignature; size < len(file)+2*longestSignature; size++ {
			got := readStream(t, Options{}, strings.NewReader((file + file)[:size]))
			if size != len(file) && !strings.Contains(got.err, "the "+name+" data is ") {
				t.Errorf("%s of %d bytes, cut at %d: got the error %q", name, len(file), size, got.err)
			}
		}
	}
}

func TestGzipThatEndsInsideAFileName(t *testing.T) {
	const header = "\x1f\x8b\x08\x08\x00\x00\x00\x00\x00\x03access.l"
	wantError(t, read(t, Options{}, inGzip("a\n")+header), "line 2: the gzip data is cut short")
}

func TestDamagedCompressedData(t *testing.T) {
	for name, file := range compressedFiles(t) {
		damaged := []byte(file)
		damaged[len(file)/2] ^= 4
		for _, text := range []string{string(damaged), file + "plain text\n"} {
			if got := readStream(t, Options{AllowNUL: true}, strings.NewReader(text)); !strings.Contains(got.err, "the "+name+" data is ") {
				t.Errorf("%s: got the error %q", name, got.err)
			}
		}
	}
}

func TestZerosAfterAStreamAreSkipped(t *testing.T) {
	files := compressedFiles(t)
	for name, paddings := range map[string][]int{"gzip": {1, 2, 3, 512}, "bzip2": {1, 2, 3, 512}, "xz": {4, 512}} {
		for _, zeros := range paddings {
			padded := files[name] + nuls(zeros)
			wantKeys(t, Options{}, padded+padded, slices.Repeat(numbers(), 2)...)
			wantError(t, read(t, Options{}, padded+"some plain text\n"), "line 201: the "+name+" data is ")
		}
	}
	wantKeys(t, Options{}, inGzip("a\n")+nuls(1)+inGzip("")+inGzip("b\n")+nuls(512), "a", "b")
	wantError(t, read(t, Options{}, inGzip("a\n")+nuls(512)+"some plain text\n"), "line 2: the gzip data is followed by other bytes")
}

func TestACompressedPipeStreams(t *testing.T) {
	for name, file := range compressedFiles(t) {
		t.Run(name, func(t *testing.T) { wantKeysAtOnce(t, Options{}, file, numbers()...) })
	}
}

func TestAHugeWindowIsRefused(t *testing.T) {
	files := compressedFiles(t)
	xz, zstd := []byte(files["xz"]), []byte(files["zstd"])
	const blockHeader, dictionarySize, windowSize = 12, 16, 5
	xz[dictionarySize], zstd[windowSize] = 39, 21<<3 // 3 GiB and 2 GiB
	checksum := blockHeader + 4*int(xz[blockHeader])
	binary.LittleEndian.PutUint32(xz[checksum:], crc32.ChecksumIEEE(xz[blockHeader:checksum]))
	for _, file := range [][]byte{xz, zstd} {
		wantError(t, read(t, Options{}, string(file)), "needs a window over the limit of 128 MiB")
	}
}
