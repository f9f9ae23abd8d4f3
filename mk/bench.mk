# make bench    speed as ratios to other libraries: see docs/performance.md. It also takes:
#   BOOST=/usr/include      where boost/bloom.hpp is; without it, Boost's rows are left out
#   BEFORE=libxtc_prob.so   another build of this library, to compare with
#   WORDS=file              a dictionary of 340,000 words or more, one on each line
#   SECTIONS='whole sparse' only these sections
# make bench-guest    what the library does to its host: see docs/direct-calls.md

BENCH := $(BUILD)/bench
BOOST ?= /usr/include
WORDS ?= /usr/share/dict/american-english-huge
BENCH_BOOST := $(if $(wildcard $(BOOST)/boost/bloom.hpp),$(BENCH)/boost.o)
BENCH_SOURCES := $(filter-out bench/textbook.c bench/floor.c bench/guest.c,$(wildcard bench/*.c))

.PHONY: bench bench-build bench-guest

bench: bench-build $(BENCH)/keys/ids.txt
	BEFORE='$(abspath $(BEFORE))' $(BENCH)/bench $(SECTIONS)

# Always relinked, since Boost may have come or gone.
bench-build: $(LIB) $(BENCH)/guest $(BENCH)/libtextbook.so $(BENCH)/libfloor.so $(BENCH_BOOST)
	$(CC) $(PROGRAM_CFLAGS) -D_GNU_SOURCE -DKEYS_DIR='"$(abspath $(BENCH))/keys"' \
		-DCOMMAND='"$(abspath $(COMMAND))"' -DGO_TEXT='"$(abspath $(GO_TEXT))"' \
		-o $(BENCH)/bench $(BENCH_SOURCES) \
		$(if $(BENCH_BOOST),-DHAVE_BOOST $(BENCH_BOOST) -lstdc++) $(PROGRAM_LIBS) \
		-L$(BENCH) -Wl,-rpath,$(abspath $(BENCH)) -ltextbook -lfloor -lbloom -lxxhash -ldl

bench-guest: $(BENCH)/guest
	$<

$(BENCH)/guest: bench/guest.c bench/measure.c bench/bench.h $(LIB)
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) -D_GNU_SOURCE -o $@ $(filter %.c,$^) $(PROGRAM_LIBS)

$(BENCH)/libfloor.so: TUNING := -O3 -march=native

$(BENCH)/lib%.so: bench/%.c bench/%.h
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_CFLAGS) $(TUNING) -shared -fPIC -o $@ $< -lm

$(BENCH)/boost.o: bench/boost.cpp bench/bench.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O3 -march=native -DNDEBUG $(WARNINGS) -Iinclude -I$(BOOST) -c -o $@ $<

$(BENCH)/keys/ids.txt: bench/keys.sh $(WORDS)
	@$(MAKE) -s $(GO_TEXT)
	bench/keys.sh $(@D) $(WORDS) $(GO_TEXT) "$$($(GO) env GOROOT)"
