# Package prob needs no make to be built. These check and measure it.
# make check-go-postgres   takes sketches through database/sql to a temporary server
# make bench-go            speed as ratios to the usual Go libraries; it takes WORDS as make bench does

.PHONY: check-go-postgres bench-go

check-go-postgres: stage-postgres
	@$(SERVERS_ENV) GO='$(GO)' tests/database/run.sh

bench-go: $(BENCH)/keys/ids.txt
	$(GO) -C bench/go run -trimpath . $(abspath $(BENCH))/keys words lines paths ids
