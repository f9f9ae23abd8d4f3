# make lint: every linter, on tests and tools too. .ci/run installs them.

STATICCHECK ?= staticcheck

# $(call sources,PATTERN...): the matching files that git tracks or would track.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(patsubst %,'%',$1)))

.PHONY: lint lint-go lint-c lint-scripts lint-man

lint: lint-go lint-c lint-scripts lint-man

# Those with code that only the C library has.
LIBC_PACKAGES := ./capi $(addprefix ./internal/,format gate libc linux mem)
# Where package prob is compiled, but not run.
OTHER_SYSTEMS := darwin/arm64 windows/amd64 freebsd/amd64 js/wasm linux/arm

lint-go:
	@gofmt -l $(call sources,*.go) | awk '{ print $$0 ": needs gofmt" } END { exit NR > 0 }'
	$(GO) mod tidy -diff
	$(GO) vet -tags hosts ./...
	$(GO) vet -tags libc $(LIBC_PACKAGES)
	$(GO) vet -tags libc,direct $(LIBC_PACKAGES)
	CGO_ENABLED=1 GOARCH=arm64 CC=aarch64-linux-gnu-gcc $(GO) vet -tags libc,direct $(LIBC_PACKAGES)
	$(STATICCHECK) -tags hosts ./...
	$(STATICCHECK) -tags libc,direct $(LIBC_PACKAGES)
	for module in $(COMMAND_MODULE) bench/go tests/database; do \
		(cd $$module && $(GO) mod tidy -diff && $(GO) vet ./... && $(STATICCHECK) ./...) || exit; done
	for system in $(OTHER_SYSTEMS); do \
		GOOS=$${system%/*} GOARCH=$${system#*/} $(GO) vet ./prob ./internal/mem || exit; done

# The tests' fibers are ucontexts on purpose, and a pointer into a mapping is no leak.
# The benchmark calls its C++ through C function pointers, which cannot take references.
CPPCHECK_ALLOWS := getcontextCalled makecontextCalled swapcontextCalled \
	memleak:tests/c/support/guard.c passedByValue:bench/boost.cpp

# The C in a cgo preamble is linted as a file of its own, with the Go file's name and line numbers.
PREAMBLES = $(patsubst %.go,$(BUILD)/preambles/%.c,$(shell grep -lx '/\*' $(call sources,*.go)))

$(BUILD)/preambles/%.c: %.go
	@mkdir -p $(@D)
	@awk '/^\*\/$$/ { exit } inside; /^\/\*$$/ { inside = 1; print "#line", NR + 1, "\"$<\"" }' $< >$@

# The C files of the library get WARNINGS here, and the others where they are built.
# As prerequisites, the preambles would make every target run git, also in the tarball.
lint-c: $(LIB)
	@$(MAKE) -s $(PREAMBLES)
	@echo clang-format; clang-format --dry-run --Werror $(call sources,*.c *.h *.cc *.cpp)
	@echo cppcheck; cppcheck --quiet --error-exitcode=1 --inline-suppr --library=posix,gnu -Iinclude \
		--enable=warning,performance,portability $(CPPCHECK_ALLOWS:%=--suppress=%) \
		$(call sources,*.c *.cc *.cpp) $(PREAMBLES)
	@cp $(UNSTRIPPED:.so=.h) $(BUILD)/_cgo_export.h
	@echo $(CC) $(WARNINGS); for gate in -DXTC_GATE_DIRECT -UXTC_GATE_DIRECT; do \
		$(CC) -fsyntax-only $(PROGRAM_CFLAGS) -DXTC_PROB_INTERNAL -Icapi -I$(BUILD) -I$(OBJECTS) $$gate \
		$(call sources,capi/*.c internal/*.c) || exit; done
	@for c in $(PREAMBLES:$(BUILD)/preambles/%=%); do $(CC) -fsyntax-only $(PROGRAM_CFLAGS) \
		-DXTC_PROB_INTERNAL -I$$(dirname $$c) $(BUILD)/preambles/$$c || exit; done

lint-scripts:
	shellcheck --external-sources .ci/run $(call sources,*.sh *.bash)
	flake8 --max-line-length=100 $(call sources,*.py)
	mypy --strict --cache-dir=$(BUILD)/mypy $(call sources,*.py)

# From their own folder, the pages find each other.
lint-man:
	cd man && mandoc -Tlint $(notdir $(call sources,man/*.[137]))
