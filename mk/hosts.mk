# make check-hosts [HOSTS="abi loading ..."]: the library in other toolchains, loaders and CPUs.
# ONLY=word picks tests. It needs a git checkout and the packages that .ci/run installs.

HOSTS ?= $(sort $(basename $(notdir $(wildcard tests/hosts/*.sh))))

# What tests/harness.sh expects.
SCRIPT_ENV = LIB_RUNTIME=$(RUNTIME) LONG=$(LONG) \
	ROOT='$(CURDIR)' LIB_DIR='$(abspath $(BUILD))' CC='$(CC)' GO='$(GO)' WARNINGS='$(WARNINGS)'

.PHONY: check-hosts

check-hosts: all
	@$(SCRIPT_ENV) tests/tally.sh $(foreach host,$(HOSTS),$(host) tests/hosts/$(host).sh)
