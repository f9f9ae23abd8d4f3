# make              also builds the command, build/xtc-prob, which is a Go module of its own
# make check-cli    tests it

COMMAND := $(BUILD)/xtc-prob
COMMAND_MODULE := cmd/xtc-prob
COMMAND_SOURCES := $(shell find $(COMMAND_MODULE) -name vendor -prune -o -type f ! -name '*_test.go' -print)
COMMAND_TESTS := $(filter-out %/common.sh,$(wildcard tests/cli/*.sh))

.PHONY: check-cli

all: $(COMMAND)

# It is an ordinary Go program, whatever RUNTIME is. It needs cgo because the cores use libc's heap.
.SECONDEXPANSION:
$(COMMAND): $(COMMAND_SOURCES) $$(GO_SOURCES) mk/cli.mk
	@rm -f $@
	cd $(COMMAND_MODULE) && CGO_ENABLED=1 GOARCH=$(GOARCH) CC='$(CC)' \
	CGO_CFLAGS='$(LIBRARY_CFLAGS) -DXTC_HEADER_SUM=$(C_HEADER_SUM)' \
	$(GO_BUILD) -asmflags 'xtcprob/...=-D=XTC_HEADER_SUM=$(ASM_HEADER_SUM)' -o $(abspath $@) \
		-ldflags '$(GO_LDFLAGS) -X main.version=$(VERSION) -extldflags "$(LDFLAGS) -Wl,--build-id=sha1"'

check-cli: $(COMMAND) $(LIB)
	@$(call run_scripts,$(COMMAND_TESTS))

# $(call run_scripts,SCRIPT...) runs all of these tests, and fails if any does.
run_scripts = failed=0; for script in $1; do $(SCRIPT_ENV) $$script || failed=1; done; exit $$failed
