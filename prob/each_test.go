package prob_test

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"testing"

	"xtcprob/prob"
)

func TestAddToEachEqualsSingleAdds(t *testing.T) {
	options := []prob.SketchOptions{
		{Sparse: true}, {Sparse: true, Precision: 6, Seed: 7}, {Precision: 18}, {Concurrent: true}, {Hash: prob.Murmur3, Precision: 4},
	}
	each, single := make([]prob.Sketch, 1+len(options)), make([]prob.Sketch, 1+len(options)) // The last is a zero value.
	for i, o := range options {
		each[i], single[i] = *must(prob.NewSketch(o)), *must(prob.NewSketch(o))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 30, 64, 65, 500, 40000} {
		sketches, keys := make([]*prob.Sketch, n), make([]string, n)
		for i := range keys {
			group := random.IntN(len(each))
			sketches[i], keys[i] = &each[group], strconv.Itoa(random.IntN(20000))
			single[group].AddString(keys[i])
		}
		prob.AddToEach(sketches, keys)
		for i := range each {
			if !bytes.Equal(must(each[i].MarshalBinary()), must(single[i].MarshalBinary())) {
				t.Errorf("sketch %d differs after %d more keys", i, n)
			}
		}
	}
}
