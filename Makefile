# make               build/libxtc_prob.{so,a}, with direct calls where the CPU allows
# make RUNTIME=go    the same in build/go, with the ordinary Go runtime
# make library       only those, without the command and the Go modules that it needs
# The other targets are in mk/. To cross-compile, set GOARCH, CC and BUILD.

GO ?= go
CFLAGS ?= -O2 -g
GOARCH := $(or $(GOARCH),$(shell $(GO) env GOARCH))
# Without Go, as under sudo, GOARCH is empty. That must not select another build to install.
RUNTIME ?= $(if $(filter-out amd64 arm64,$(GOARCH)),go,direct)
# A Go workspace around these sources does not list them.
export GOWORK := off

ifeq ($(RUNTIME),direct)
BUILD ?= build
else ifeq ($(RUNTIME),go)
BUILD ?= build/go
else
$(error RUNTIME must be direct or go)
endif

VERSION := $(shell sed -n 's/.*define XTC_PROB_VERSION "\(.*\)"/\1/p' include/xtc_prob.h)
SONAME := libxtc_prob.so.1
LIB := $(BUILD)/libxtc_prob.so
STATIC_LIB := $(BUILD)/libxtc_prob.a
HEADERS := $(wildcard include/*.h)

# For all that is installed. Debian's dwz reads neither compressed debug sections nor the DWARF 5 of
# Go 1.25 and later; earlier releases do not know the experiment. Go's build ID depends on the paths.
DWARF4 = $(shell GOEXPERIMENT=$$($(GO) env GOEXPERIMENT | sed "s|.$$|&,|")nodwarf5 \
	$(GO) env GOEXPERIMENT 2>/dev/null)
GO_BUILD = $(DWARF4:%=GOEXPERIMENT=%) $(GO) build -trimpath -buildvcs=false
GO_LDFLAGS := -buildid= -compressdwarf=false

# For the C programs of this repository, which find the library where it was built. Our folders come
# first, since the user's flags may name one that has xtc's own header or an older release.
WARNINGS := -Wall -Wextra -Werror
PROGRAM_CFLAGS = -Iinclude $(CPPFLAGS) $(CFLAGS) $(WARNINGS)
PROGRAM_LIBS = -L$(BUILD) -Wl,-rpath,$(abspath $(BUILD)) $(LDFLAGS) -lxtc_prob -lm -pthread

.PHONY: all library clean
.DELETE_ON_ERROR:

all library: $(LIB) $(STATIC_LIB)

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard mk/*.mk))
