# make check        the C suite, the Go tests, the command and the examples, side by side
# make check-full   the same with LONG=1, which adds the long statistical studies and the largest inputs
# make check-c      the C suite alone, which also takes:
#   TESTS='fork hll_'   only the tests whose names hold one of these words
#   QUICK=1             skip the heavy tests
#   STATIC=1            link the suite statically, with libxtc_prob.a
#   RUNNER=valgrind     a prefix for each test's command, such as an emulator
#   SUITE_CFLAGS=...    flags for the suite but not the library, such as a sanitizer
#   SKIP='native'       more needs that cannot be met here: see tests/c/support/harness.h
#   TIMEOUT=600         the seconds after which a test counts as hung

SUITE_BUILD ?= $(BUILD)/tests
SUITE := $(SUITE_BUILD)/$(if $(STATIC),static-suite,suite)
SUITE_SOURCES := $(wildcard tests/c/*.c tests/c/*/*.c)
SUITE_OBJECTS := $(SUITE_SOURCES:tests/c/%.c=$(SUITE_BUILD)/%.o)
SANITIZED = $(findstring -fsanitize,$(CC) $(CFLAGS) $(SUITE_CFLAGS))
SUITE_COMPILE = $(CC) $(PROGRAM_CFLAGS) $(SUITE_CFLAGS) -D_GNU_SOURCE -DXTC_PROB_INTERNAL \
	$(if $(SANITIZED),-DSANITIZED)

UNMET = $(SKIP) $(if $(QUICK),heavy long) $(if $(LONG),,long) $(if $(filter go,$(RUNTIME)),direct) \
	$(if $(RUNNER)$(SANITIZED),native) \
	$(if $(findstring valgrind,$(RUNNER))$(SANITIZED),uninstrumented)
TIMEOUT ?= $(if $(RUNNER)$(SANITIZED),600,60)
RUN_SUITE = RUNNER="$(RUNNER)" UNMET="$(strip $(UNMET))" TIMEOUT=$(TIMEOUT) tests/c/run.sh $(SUITE) $(TESTS)

# $(call go_test,MODULE) has the flags of the command's build, and so reuses its compiled packages.
go_test = $(DWARF4:%=GOEXPERIMENT=%) $(GO) -C $1 test -trimpath $(COMMAND_MODE) -vet=off -count=1 -v \
	-asmflags xtcprob/...=-D=XTC_HEADER_SUM=$(ASM_HEADER_SUM) $(if $(LONG),-timeout 1h,-short) ./...
# $(call stages,SCRIPT...) makes each script a stage of tests/tally.sh.
stages = $(foreach script,$1,$(script) $(script))

.PHONY: check check-full check-c suite-command

# The longest stages come first, so that the CPUs finish together.
check: all
	@$(MAKE) --no-print-directory -j$$(nproc) $(SUITE) examples
	@$(SCRIPT_ENV) tests/tally.sh 'Go tests' '$(call go_test,.)' 'C suite' '$(RUN_SUITE)' \
		'Go tests of the command' '$(call go_test,$(COMMAND_MODULE))' \
		$(call stages,$(COMMAND_TESTS) $(EXAMPLE_TESTS))

check-full:
	@$(MAKE) --no-print-directory check LONG=1

check-c: $(SUITE)
	@tests/tally.sh 'C suite' '$(RUN_SUITE)'

# Changes when the compiler or its flags do, so that a sanitizer's run never gets plain objects.
$(SUITE_BUILD)/command: suite-command
	@mkdir -p $(sort $(dir $(SUITE_OBJECTS)))
	@echo '$(SUITE_COMPILE)' | cmp -s - $@ || echo '$(SUITE_COMPILE)' >$@

$(SUITE_BUILD)/%.o: tests/c/%.c $(wildcard tests/c/*/*.h) $(HEADERS) $(SUITE_BUILD)/command
	@$(SUITE_COMPILE) -c -o $@ $<

$(SUITE_BUILD)/suite: $(SUITE_OBJECTS) $(LIB)
	@$(SUITE_COMPILE) -o $@ $(SUITE_OBJECTS) $(PROGRAM_LIBS) -ldl

# A static program cannot tell the library's calloc from libc's own, so the library's is renamed.
$(SUITE_BUILD)/static-suite: $(filter-out %/interpose.o,$(SUITE_OBJECTS)) $(STATIC_LIB)
	@$(OBJCOPY) $(foreach name,malloc calloc free,--redefine-sym $(name)=heap_$(name)) $(STATIC_LIB) $@.a
	@$(SUITE_COMPILE) $(LDFLAGS) -static -o $@ $(filter %.o,$^) $@.a -lm -pthread
