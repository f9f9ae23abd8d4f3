// Package database takes sketches through database/sql to the server that run.sh starts. It is a
// module of its own, so that no user depends on the driver.
package database

import (
	"bytes"
	"database/sql"
	"errors"
	"strconv"
	"testing"

	_ "github.com/lib/pq"

	"xtcprob/prob"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T) *sql.DB {
	db := must(sql.Open("postgres", "sslmode=disable"))
	t.Cleanup(func() { db.Close() })
	return db
}

// sketchOf holds the numbers from first to last, as text.
func sketchOf(o prob.SketchOptions, first, last int) *prob.Sketch {
	s := must(prob.NewSketch(o))
	for i := first; i <= last; i++ {
		s.AddString(strconv.Itoa(i))
	}
	return s
}

func same(a, b *prob.Sketch) bool {
	return bytes.Equal(must(a.AppendPacked(nil)), must(b.AppendPacked(nil)))
}

func TestSketchGoesThroughATableAndBack(t *testing.T) {
	db := connect(t)
	must(db.Exec("CREATE TABLE kept (sketch xtc_hll, bytes bytea)"))
	for _, o := range []prob.SketchOptions{{}, {Precision: 4}, {Precision: 18, Sparse: true}, {Seed: 7, Hash: prob.Murmur3}} {
		for _, keys := range []int{0, 3, 1000, 100_000} {
			sent := sketchOf(o, 1, keys)
			var back, fromBytes prob.Sketch
			var count uint64
			err := db.QueryRow("INSERT INTO kept VALUES ($1, $1::xtc_hll::bytea) RETURNING sketch, bytes, xtc_hll_count(sketch)", sent).
				Scan(&back, &fromBytes, &count)
			if err != nil || !same(&back, sent) || !same(&fromBytes, sent) || count != sent.Count() {
				t.Errorf("%+v with %d keys: the server counts %d, and the error is %v", o, keys, count, err)
			}
		}
	}
}

func TestServerAndGoBuildTheSameSketch(t *testing.T) {
	var merged prob.Sketch
	err := connect(t).QueryRow("SELECT xtc_hll_agg(i::text) || $1::xtc_hll FROM generate_series(1, 30000) i",
		sketchOf(prob.SketchOptions{}, 20_000, 50_000)).Scan(&merged)
	if err != nil || !same(&merged, sketchOf(prob.SketchOptions{}, 1, 50_000)) {
		t.Errorf("the union counts %d, and the error is %v", merged.Count(), err)
	}
}

func TestNull(t *testing.T) {
	db := connect(t)
	var nullable sql.Null[prob.Sketch]
	var pointer *prob.Sketch
	if err := db.QueryRow("SELECT $1::xtc_hll, $2::xtc_hll", pointer, nullable).Scan(&nullable, &pointer); err != nil ||
		nullable.Valid || pointer != nil {
		t.Errorf("got %v, %v and the error %v", nullable, pointer, err)
	}
	if err := db.QueryRow("SELECT NULL::xtc_hll").Scan(new(prob.Sketch)); !errors.Is(err, prob.ErrFormat) {
		t.Errorf("got the error %v", err)
	}
}
