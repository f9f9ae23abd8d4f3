package main

import (
	"math"
	"os"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	const path = "../../internal/estimate/tables.go"
	committed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(committed) != source() {
		t.Errorf("%s is not what this program prints", path)
	}
}

// The figures are those of Flajolet, Fusy, Gandouet and Meunier.
func TestAlphaIsThePublishedOne(t *testing.T) {
	for m, want := range map[float64]float64{16: 0.673, 32: 0.697, 64: 0.709, 16384: 0.7213 / (1 + 1.079/16384)} {
		if got := alpha(m); math.Abs(got-want) > 0.0005 {
			t.Errorf("alpha(%v) = %v, want %v", m, got, want)
		}
	}
}
