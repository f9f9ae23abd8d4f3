module xtcprob/cmd/xtc-prob

go 1.24.0

require (
	github.com/go-faster/jx v1.2.0
	github.com/klauspost/compress v1.19.2
	github.com/mikelolasagasti/xz v1.0.1
	github.com/spf13/pflag v1.0.10
	golang.org/x/sys v0.41.0
	golang.org/x/text v0.34.0
	xtcprob v0.0.0
)

require (
	github.com/go-faster/errors v0.7.1 // indirect
	github.com/segmentio/asm v1.2.1 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
)

replace xtcprob => ../..
