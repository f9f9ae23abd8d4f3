# The PostgreSQL extension: see docs/postgres.md. No other target needs it.
# make postgres                      builds it for the server that PG_CONFIG names
# make install-postgres              installs it there, or under DESTDIR; uninstall-postgres removes it
# make check-postgres [TESTS='...']  runs contrib/postgres/tests/sql on a temporary server
# make check-postgres-upgrade        updates a database of each earlier release
# make run-cluster [FILE=text]       counts distinct lines across two temporary shards
# make bench-postgres [ROWS=5000000] compares it with count(DISTINCT) and postgresql-hll, which it needs

PG_CONFIG ?= pg_config
POSTGRES := $(abspath $(BUILD))/postgres
POSTGRES_CLIENT := $(POSTGRES)/client
# A module fits only one version of the server, so each version has its own folder.
POSTGRES_MODULE = $(POSTGRES)/$(word 2,$(shell $(PG_CONFIG) --version))

# The module holds its own copy of the library, so the server needs nothing else installed.
# PGXS sets VPATH only for some servers, and names the compiler that built the server.
PGXS_MAKE = $(MAKE) --no-print-directory -C $(POSTGRES_MODULE) \
	-f $(CURDIR)/contrib/postgres/Makefile VPATH=$(CURDIR)/contrib/postgres \
	PG_CONFIG='$(PG_CONFIG)' CC='$(CC)' \
	XTC_PROB_CFLAGS=-I$(CURDIR)/include XTC_PROB_HEADERS='$(abspath $(HEADERS))' \
	XTC_PROB_LIBS='$(abspath $(STATIC_LIB)) -pthread -Wl,--exclude-libs,ALL'
# What contrib/postgres/scripts/servers.sh expects.
SERVERS_ENV = PG_CONFIG='$(PG_CONFIG)' STAGE=$(POSTGRES_MODULE)/stage

.PHONY: postgres install-postgres uninstall-postgres stage-postgres check-postgres \
	check-postgres-upgrade run-cluster bench-postgres

ifeq ($(RUNTIME),direct)
postgres: $(STATIC_LIB)
	@mkdir -p $(POSTGRES_MODULE)
	@$(PGXS_MAKE)
else
postgres:
	$(error The extension needs RUNTIME=direct: PostgreSQL forks and handles signals in ways \
		that the Go runtime does not allow)
endif

install-postgres: postgres
	@$(PGXS_MAKE) install

uninstall-postgres:
	@mkdir -p $(POSTGRES_MODULE)
	@$(PGXS_MAKE) uninstall

stage-postgres: postgres
	@rm -rf $(POSTGRES_MODULE)/stage
	@$(PGXS_MAKE) -s install DESTDIR=$(POSTGRES_MODULE)/stage

$(POSTGRES_CLIENT): contrib/postgres/tests/client.c $(LIB)
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -o $@ $< $(PROGRAM_LIBS)

check-postgres: $(COMMAND) stage-postgres $(POSTGRES_CLIENT)
	@$(SERVERS_ENV) PATH="$(POSTGRES):$(abspath $(BUILD)):$$PATH" \
		contrib/postgres/tests/run.sh $(POSTGRES_MODULE) $(TESTS)

# Release 1.0 had no extension.
check-postgres-upgrade: $(COMMAND) stage-postgres
	@for release in $(filter-out 1.0.0:%,$(shell grep '^[0-9]' tests/releases.txt)); do \
		$(SERVERS_ENV) GO='$(GO)' PATH="$(abspath $(BUILD)):$$PATH" \
		contrib/postgres/tests/upgrade/run.sh $(POSTGRES_MODULE) $${release%:*} $${release#*:} || exit; done

run-cluster:
	@$(MAKE) --no-print-directory -s stage-postgres $(if $(FILE),,$(GO_TEXT)) >&2
	@$(SERVERS_ENV) contrib/postgres/scripts/cluster.sh $(RUN_TEXT)

bench-postgres: stage-postgres
	@$(SERVERS_ENV) RUNNER='$(RUNNER)' contrib/postgres/bench/run.sh $(ROWS)
