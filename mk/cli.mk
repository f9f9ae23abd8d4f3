# make              also builds the command, build/xtc-prob
# make check-cli    tests it

COMMAND := $(BUILD)/xtc-prob
COMMAND_SOURCES := $(wildcard cli/*.c)
COMMAND_CFLAGS = $(PROGRAM_CFLAGS) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
COMMAND_TESTS := $(filter-out %/common.sh $(if $(filter go,$(RUNTIME)),%/memory.sh), \
	$(wildcard tests/cli/*.sh))

.PHONY: check-cli

all: $(COMMAND)

# It links the static library, so that it runs wherever it is installed. A warning from a user's
# compiler or CFLAGS must not stop `make`, so warnings are errors only in `make lint`.
$(COMMAND): $(COMMAND_SOURCES) $(wildcard cli/*.h) $(STATIC_LIB)
	$(CC) $(filter-out -Werror,$(COMMAND_CFLAGS)) -ffile-prefix-map=$(CURDIR)=. -o $@ $(COMMAND_SOURCES) \
		$(LDFLAGS) $(STATIC_LIB) -lm -pthread

check-cli: $(COMMAND) $(LIB)
	@$(call run_scripts,$(COMMAND_TESTS))

# $(call run_scripts,SCRIPT...) runs all of these tests, and fails if any does.
run_scripts = failed=0; for script in $1; do $(SCRIPT_ENV) $$script || failed=1; done; exit $$failed
