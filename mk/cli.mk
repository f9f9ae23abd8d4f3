# make              also builds the command, build/xtc-prob, which is a Go module of its own
# make check-cli    tests it

COMMAND := $(BUILD)/xtc-prob
COMMAND_MODULE := cmd/xtc-prob
COMMAND_SOURCES := $(shell find $(COMMAND_MODULE) prob -name vendor -prune -o -type f ! -name '*_test.go' -print)
COMMAND_TESTS := $(filter-out %/common.sh,$(wildcard tests/cli/*.sh))

.PHONY: check-cli

all: $(COMMAND)

# Elsewhere, Go links a position-independent program only through cgo, and closed.go has no entry point.
ifneq ($(filter amd64 arm64,$(GOARCH)),)
COMMAND_MODE := -buildmode=pie
COMMAND_LDFLAGS := -bindnow -E note_closed_streams
endif

# It is an ordinary Go program, whatever RUNTIME is.
.SECONDEXPANSION:
$(COMMAND): $(COMMAND_SOURCES) $$(GO_SOURCES) mk/cli.mk
	@rm -f $@
	cd $(COMMAND_MODULE) && CGO_ENABLED=0 GOARCH=$(GOARCH) $(GO_BUILD) $(COMMAND_MODE) -o $(abspath $@) \
		-asmflags 'xtcprob/...=-D=XTC_HEADER_SUM=$(ASM_HEADER_SUM)' \
		-ldflags '$(filter-out -buildid=,$(GO_LDFLAGS)) $(COMMAND_LDFLAGS) -X main.version=$(VERSION)'

check-cli: $(COMMAND) $(LIB)
	@$(call run_scripts,$(COMMAND_TESTS))

# $(call run_scripts,SCRIPT...) runs these tests as make check does.
run_scripts = $(SCRIPT_ENV) tests/tally.sh $(call stages,$1)
