module xtcprob/bench/go

go 1.24.0

require (
	github.com/axiomhq/hyperloglog v0.3.0
	github.com/bits-and-blooms/bloom/v3 v3.7.2
	xtcprob v0.0.0
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/dgryski/go-metro v0.0.0-20250106013310-edb8663e5e33 // indirect
	github.com/kamstrup/intmap v0.5.2 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
	golang.org/x/sys v0.41.0 // indirect
)

replace xtcprob => ../..
