module xtcprob

go 1.24.0

require (
	github.com/zeebo/xxh3 v1.2.1
	golang.org/x/sys v0.41.0
)
