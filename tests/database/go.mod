module xtcprob/tests/database

go 1.24.0

require (
	github.com/lib/pq v1.12.3
	xtcprob v0.0.0
)

require (
	github.com/zeebo/xxh3 v1.2.1 // indirect
	golang.org/x/sys v0.41.0 // indirect
)

replace xtcprob => ../..
