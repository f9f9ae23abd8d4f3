# The extension, by PGXS. It finds an installed library with pkg-config, unless the next two
# variables are set, as mk/postgres.mk does.
XTC_PROB_CFLAGS ?= $(shell pkg-config --cflags xtc_prob)
XTC_PROB_LIBS ?= $(shell pkg-config --libs xtc_prob)
PG_CONFIG ?= pg_config

EXTENSION = xtc_prob
DATA = xtc_prob--1.1.sql xtc_prob--1.1--1.2.sql xtc_prob--1.2--1.3.sql
MODULE_big = xtc_prob
OBJS = aggregates.o functions.o key.o module.o sketch.o type.o

PG_CPPFLAGS = $(XTC_PROB_CFLAGS) $(ICU_CFLAGS) -idirafter $(srcdir)/missing
SHLIB_LINK = $(XTC_PROB_LIBS) $(ICU_LIBS)
# The JIT could inline nothing but calls into the library, and bitcode needs the server's own clang.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PGXS was not found: install PostgreSQL's server headers, or set PG_CONFIG)
endif
include $(PGXS)

# The server's compiler may be newer than this one, and know other warnings. -Wp passes on macros.
override CFLAGS := $(filter-out -W%,$(CFLAGS)) $(filter -Wp%,$(CFLAGS)) -Wall $(COPT)

$(OBJS): key.h sketch.h $(XTC_PROB_HEADERS)
$(shlib): $(filter %.a,$(XTC_PROB_LIBS))
