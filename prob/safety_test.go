package prob_test

import (
	"bytes"
	"reflect"
	"runtime"
	"testing"

	"xtcprob/prob"
)

// Reflection finds every method, also one that is added later. Each gets zeros, or another zero value.
func TestEveryMethodTakesZeroValues(t *testing.T) {
	for _, kind := range []handle{new(prob.Filter), new(prob.Sketch)} {
		for i := range reflect.TypeOf(kind).NumMethod() {
			zero := zeroLike(kind)
			method := reflect.ValueOf(zero).Method(i)
			var arguments []reflect.Value
			for j := range method.Type().NumIn() {
				argument := reflect.Zero(method.Type().In(j))
				for _, other := range []any{zeroLike(kind), new(bytes.Buffer)} {
					if reflect.TypeOf(other).AssignableTo(argument.Type()) {
						argument = reflect.ValueOf(other)
					}
				}
				arguments = append(arguments, argument)
			}
			method.Call(arguments)
			add(zero, 0, 10)
		}
	}
	// No call has reached the empty values that stand in for zero ones.
	if !same(new(prob.Filter), must(prob.NewFilter(prob.FilterOptions{}))) ||
		!same(new(prob.Sketch), must(prob.NewSketch(prob.SketchOptions{}))) {
		t.Error("a zero value is not empty, or not the default")
	}
}

func TestCopiesShareTheirStateAsItGrowsAndClears(t *testing.T) {
	whole, empty := everyHandle(3000), everyHandle(0)
	for name, h := range everyHandle(1) {
		copied := zeroLike(h)
		reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(h).Elem())
		add(copied, 1, 2000)
		runtime.GC()
		add(h, 2000, 3000)
		check(t, h.Close())
		if !same(h, whole[name]) || !same(copied, whole[name]) {
			t.Errorf("%s: the copies differ", name)
		}
		h.Clear()
		if !same(copied, empty[name]) {
			t.Errorf("%s: the copy is not empty", name)
		}
	}
}

func TestNoCallKeepsTheCallersBytes(t *testing.T) {
	for name, h := range everyHandle(2000) {
		data, loaded := must(h.MarshalBinary()), zeroLike(h)
		check(t, loaded.UnmarshalBinary(data))
		clear(data)
		runtime.GC()
		if !same(loaded, h) {
			t.Errorf("%s changed with the slice", name)
		}
	}
}

// A new goroutine's stack is small, so it moves during the call, with the keys on it.
func TestKeysOnAStackThatMoves(t *testing.T) {
	want := everyHandle(2)
	for name, f := range everyFilter() {
		inParallel(1, func(int) {
			keys := [2]byte{'0', '1'}
			f.AddBatch(prob.Bytes([][]byte{keys[:1], keys[1:]}))
		})
		if !same(f, want[name]) {
			t.Errorf("%s got other keys", name)
		}
	}
}

func TestGoroutinesShareAConcurrentHandle(t *testing.T) {
	want, all := everyHandle(2000), everyHandle(0)
	for _, name := range []string{"concurrent", "concurrent sketch"} {
		h := all[name]
		inParallel(4, func(index int) {
			for at := 500 * index; at < 500*(index+1); at += 50 {
				add(h, at, at+25)
				h.AddBatch(prob.Strings(numbers(at+25, at+50)))
				if err := zeroLike(h).UnmarshalBinary(must(h.MarshalBinary())); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
		if !same(h, want[name]) {
			t.Errorf("%s lost keys", name)
		}
	}
}

func TestGoroutinesReadAnyHandle(t *testing.T) {
	for _, keys := range []int{0, 50, 2000} {
		for name, h := range everyHandle(keys) {
			inParallel(3, func(int) {
				must(h.MarshalBinary())
				s, _ := h.(*prob.Sketch)
				if f, _ := h.(*prob.Filter); f != nil && !holds(f, 0, keys) || s != nil && s.Count() < uint64(keys/2) {
					t.Errorf("%s lost keys", name)
				}
			})
		}
	}
}
