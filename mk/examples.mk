# make run                                shows examples/dedup.c and xtc-prob beside sort -u
# make run FILE=text                      drops repeated lines with xtc-prob uniq
# make run-shards [FILE=text]             sketches in four processes and merges the files
# make run-mpi [FILE=text] [DISTINCT=n]   builds a sketch and a filter with MPI. It also takes:
#   RANKS=4  MPICC=mpicc  MPIEXEC=mpiexec
# make examples                           builds the examples that need no MPI
# make check-examples                     tests those, and the programs in the documentation
# make check-mpi                          tests the MPI example, on this machine alone
# FILE=- is standard input, except for run-mpi. Without FILE, the text is Go's standard library.

MPICC ?= mpicc
MPIEXEC ?= mpiexec
RANKS ?= 4

EXAMPLES := $(addprefix $(BUILD)/examples/,dedup workers)
MPI_EXAMPLE := $(BUILD)/examples/mpi
GO_TEXT := $(BUILD)/examples/go-sources.txt
TENFOLD_TEXT := $(BUILD)/bench/keys/tenfold.txt
GZIP_TEXT := $(BUILD)/bench/keys/text.gz
RUN_TEXT = "$(or $(FILE),$(GO_TEXT))"
# A forked child must not call the ordinary Go runtime.
EXAMPLE_TESTS := tests/examples.sh tests/documented.sh $(if $(filter direct,$(RUNTIME)),tests/workers.sh)

.PHONY: examples run run-shards run-mpi check-examples check-mpi

examples: $(EXAMPLES) $(COMMAND)
	@:

$(EXAMPLES): $(BUILD)/examples/%: examples/%.c $(LIB)
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -o $@ $< $(PROGRAM_LIBS)

$(MPI_EXAMPLE): examples/mpi.c $(LIB)
	@mkdir -p $(@D)
	$(MPICC) $(PROGRAM_CFLAGS) -o $@ $< $(PROGRAM_LIBS)

$(GO_TEXT):
	@mkdir -p $(@D)
	@cd "$$($(GO) env GOROOT)/src" && find . -name '*.go' -type f ! -path './cmd/*' \
		! -path '*/testdata/*' | LC_ALL=C sort | xargs cat >$(abspath $@)

# The build talks on standard error, so that `make run FILE=in >out` writes only lines.
run run-shards run-mpi: build-for-run
.PHONY: build-for-run
build-for-run:
	@$(MAKE) --no-print-directory examples $(if $(FILE),,$(GO_TEXT)) -s >&2

run:
ifeq ($(FILE),)
	@echo "The sources of Go's standard library:"
	@examples/compare.sh $(BUILD)/examples/dedup $(COMMAND) $(GO_TEXT)
else
	@$(COMMAND) uniq --stats -- $(RUN_TEXT)
endif

run-shards:
	@examples/shards.sh $(COMMAND) $(RUN_TEXT)

run-mpi:
	@$(MAKE) --no-print-directory $(MPI_EXAMPLE) -s >&2
	@examples/mpi.sh $(MPI_EXAMPLE) $(RUN_TEXT) $(or $(DISTINCT),2000000) $(RANKS) $(MPIEXEC)

check-examples: $(EXAMPLES) $(COMMAND)
	@$(call run_scripts,$(EXAMPLE_TESTS))

check-mpi: $(MPI_EXAMPLE)
	@$(SCRIPT_ENV) MPIEXEC='$(MPIEXEC)' tests/tally.sh MPI tests/mpi.sh

# The benchmark's command sections read Go's sources, ten copies of them that share no line, and logs.
# $(call inputs,SECTION,FILE...) are those files, unless SECTIONS leaves out that section.
inputs = $(if $(filter $1,$(or $(SECTIONS),$1)),$(addprefix $(BUILD)/bench/keys/,$2))
bench: $(COMMAND) $(GO_TEXT) $(call inputs,command,text.gz) $(call inputs,command-tenfold,tenfold.txt) \
	$(call inputs,command-groups,day.log groups.txt) $(call inputs,command-log,day.log month.log) \
	$(call inputs,command-json,day.jsonl) $(call inputs,command-jq,day.jsonl) \
	$(call inputs,command-regroup,table.tsv tenfold.tsv) \
	$(if $(BEFORE),$(call inputs,before-command,day.log groups.txt))

$(GZIP_TEXT): $(GO_TEXT)
	@mkdir -p $(@D)
	gzip <$< >$@

$(addprefix $(BUILD)/bench/keys/,day.log day.jsonl month.log groups.txt table.tsv tenfold.tsv): bench/logs.sh | $(COMMAND)
	@mkdir -p $(@D)
	$< $(@F) $(COMMAND) >$@

$(TENFOLD_TEXT): $(GO_TEXT)
	@mkdir -p $(@D)
	for digit in 0 1 2 3 4 5 6 7 8 9; do LC_ALL=C sed "s/^/$$digit/" $< || exit; done >$@
