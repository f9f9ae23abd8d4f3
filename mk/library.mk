# The shared and the static library, which are made from one object. See docs/direct-calls.md.

# The checker's tests build another package in the same way.
PACKAGE := capi
EXPORTS := capi/exports.map

OBJECTS := $(BUILD)/objects
OBJECT := $(OBJECTS)/xtc_prob.o
UNSTRIPPED := $(BUILD)/unstripped/libxtc_prob.so

binutil = $(shell $(CC) -print-prog-name=$1)
NM ?= $(call binutil,nm)
OBJCOPY ?= $(call binutil,objcopy)
OBJDUMP ?= $(call binutil,objdump)
STRIP ?= $(call binutil,strip)

# objcopy cannot rename symbols in code that is left for the link to compile.
LIBRARY_CFLAGS = $(CPPFLAGS) $(CFLAGS) -fno-lto

GO_SOURCES := go.mod go.sum $(HEADERS) $(shell find $(PACKAGE) internal -type f ! -name '*_test.go')
TAGS_direct := libc direct
TAGS_go := libc
tool_sources = $(filter-out %_test.go,$(wildcard tools/$1/*.go))
# Go's cache does not see a header outside the package's own folder, but it does see the flags.
sum_of = $(firstword $(shell cat $(sort $1) | cksum))
C_HEADER_SUM = $(call sum_of,$(filter-out %_amd64.h %_arm64.h,$(filter %.h,$(GO_SOURCES))))
ASM_HEADER_SUM = $(call sum_of,$(filter %_amd64.h %_arm64.h,$(GO_SOURCES)))

# 1. The gate of a direct build.

ifeq ($(RUNTIME),direct)

GATE := internal/gate/direct

$(OBJECTS)/cpu_offsets.h: $(GO_SOURCES) mk/library.mk
	@mkdir -p $(@D)
	GOARCH=$(GOARCH) $(GO) list -export -f 'packagefile internal/cpu={{.Export}}' internal/cpu >$(@:.h=.cfg)
	GOARCH=$(GOARCH) $(GO) tool compile -importcfg $(@:.h=.cfg) -asmhdr $@ -o $(@:.h=.a) $(GATE)/cpu_offsets.go

$(OBJECTS)/gate.o: $(OBJECTS)/cpu_offsets.h
	$(CC) -r -nostdlib -Wl,--build-id=none -I$(OBJECTS) -I$(PACKAGE) $(LIBRARY_CFLAGS) \
		-fPIC -ffile-prefix-map=$(CURDIR)=. -o $@ $(sort $(wildcard $(GATE)/*.[cS]))

# The tools run on this machine, whichever CPU and flags the library is built for.
# With these flags, they share the library's compiled standard packages.
HOST_GO = CGO_ENABLED=0 GOFLAGS='-buildvcs=false -trimpath -buildmode=pie' $(DWARF4:%=GOEXPERIMENT=%) \
	GOARCH=$(shell $(GO) env GOHOSTARCH) GOAMD64=v1 GOARM64=v8.0 $(GO)

$(OBJECTS)/prune: $(call tool_sources,prune)
	$(HOST_GO) build -o $@ ./tools/prune

$(UNSTRIPPED): $(OBJECTS)/gate.o $(OBJECTS)/prune

CHECK = $(HOST_GO) run ./tools/gatecheck -objdump '$(OBJDUMP)' -whole $(OBJECTS)/whole.so

else

CHECK = @:

endif

# 2. Go's shared library. Its link, by internal/gate/link.sh, also leaves $(OBJECT).

FUNCTIONS = $(shell sed -n 's/^\t\([a-z0-9_]*\);/\1/p' $(EXPORTS))
# Binding at load keeps the dynamic linker's large frames off a fiber's stack.
LINK_FLAGS = $(CFLAGS) $(LDFLAGS) -fuse-ld=bfd -Wl,--version-script=$(abspath $(EXPORTS)) \
	-Wl,-soname,$(SONAME),-Bsymbolic,-z,defs,-z,now,-z,relro,-z,nodelete,--build-id=sha1
LINK_ENV = NM='$(NM)' OBJCOPY='$(OBJCOPY)' OBJDUMP='$(OBJDUMP)' OBJECTS='$(abspath $(OBJECTS))' \
	RUNTIME=$(RUNTIME) LINK_FLAGS='$(LINK_FLAGS)'

$(UNSTRIPPED): $(GO_SOURCES) $(EXPORTS) mk/library.mk
	@rm -f $@ && mkdir -p $(OBJECTS)
	@printf '%s\n' $(FUNCTIONS) >$(OBJECTS)/interface.symbols
	CGO_ENABLED=1 GOARCH=$(GOARCH) CC='$(CC)' $(LINK_ENV) \
	CGO_CFLAGS='$(LIBRARY_CFLAGS) -DXTC_HEADER_SUM=$(C_HEADER_SUM)' \
	$(GO_BUILD) -buildmode=c-shared -tags '$(TAGS_$(RUNTIME))' \
		-asmflags 'xtcprob/...=-D=XTC_HEADER_SUM=$(ASM_HEADER_SUM)' \
		-ldflags '$(GO_LDFLAGS) -extld=$(CURDIR)/internal/gate/link.sh' -o $@ ./$(PACKAGE)

# 3. The libraries, neither of which is made unless the checker passes the linked code.

$(OBJECTS)/checked: $(UNSTRIPPED) $(call tool_sources,gatecheck)
	@rm -f $@ $(LIB).$(VERSION) $(STATIC_LIB)
	$(CHECK) $<
	@touch $@

# A debugger needs this section to get from Go's frames to the caller's.
KEEP_UNWIND_TABLE := --keep-section=.debug_frame

$(LIB).$(VERSION): $(OBJECTS)/checked
	$(STRIP) --strip-unneeded $(KEEP_UNWIND_TABLE) -o $@ $(UNSTRIPPED)

$(LIB): $(LIB).$(VERSION)
	ln -sf $(<F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(STATIC_LIB): $(OBJECTS)/checked
	$(AR) rcsD $@ $(OBJECT)
	$(STRIP) --strip-debug $(KEEP_UNWIND_TABLE) --enable-deterministic-archives $@
