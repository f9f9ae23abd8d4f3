# make run [FILE=text] [DISTINCT=n]   drops repeated lines and counts distinct ones
# make run-shards [FILE=text]         sketches in four processes and merges the files
# make check-examples                 tests both, and the programs in the README and the manual
# FILE=- is standard input. Without FILE, the text is Go's standard library.

EXAMPLES := $(addprefix $(BUILD)/examples/,dedup sketch merge)
GO_TEXT := $(BUILD)/examples/go-sources.txt
FROM_FILE = $(if $(filter -,$(FILE)),,<"$(or $(FILE),$(GO_TEXT))")

.PHONY: examples run run-shards check-examples

examples: $(EXAMPLES)
	@:

$(EXAMPLES): $(BUILD)/examples/%: examples/%.c examples/lines.c examples/lines.h $(LIB)
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -o $@ $(filter %.c,$^) $(PROGRAM_LIBS)

$(GO_TEXT):
	@mkdir -p $(@D)
	@cd "$$($(GO) env GOROOT)/src" && find . -name '*.go' -type f ! -path './cmd/*' \
		! -path '*/testdata/*' | LC_ALL=C sort | xargs cat >$(abspath $@)

# The build talks on standard error, so that `make run FILE=in >out` writes only lines.
run run-shards: build-for-run
.PHONY: build-for-run
build-for-run:
	@$(MAKE) --no-print-directory examples $(if $(FILE),,$(GO_TEXT)) -s >&2

run:
ifeq ($(FILE),)
	@echo "The sources of Go's standard library:"
	@examples/compare.sh $(GO_TEXT) $(BUILD)/examples/dedup $(DISTINCT)
else
	@$(BUILD)/examples/dedup $(DISTINCT) $(FROM_FILE)
endif

run-shards:
	@examples/shards.sh $(BUILD)/examples $(FROM_FILE)

check-examples: $(EXAMPLES)
	@$(SCRIPT_ENV) tests/examples.sh
	@$(SCRIPT_ENV) tests/documented.sh
