module xtcprob/cmd/xtc-prob

go 1.24.0

require (
	golang.org/x/sys v0.41.0
	xtcprob v0.0.0
)

require github.com/zeebo/xxh3 v1.2.1 // indirect

replace xtcprob => ../..
