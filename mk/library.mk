# The shared library.

LIBRARY_SOURCES := go.mod go.sum mk/library.mk $(HEADERS) \
	$(shell find capi internal -type f ! -name '*_test.go' ! -path '*/testdata/*')
UNSTRIPPED := $(BUILD)/unstripped/libxtc_prob.so
STRIP ?= $(shell $(CC) -print-prog-name=strip)
OBJDUMP ?= $(shell $(CC) -print-prog-name=objdump)

# Binding at load keeps the dynamic linker's large frames off a fiber's stack.
LINK := -fuse-ld=bfd -Wl,-soname,$(SONAME),-z,now,--version-script=$(CURDIR)/capi/exports.map
# Go's build ID depends on the paths above. The linker's depends only on the contents.
LINK += -Wl,--build-id=sha1
LINK_direct := $(addprefix -T,$(abspath internal/gate/direct.ld $(wildcard internal/gate/direct_$(GOARCH).ld)))
LINK_go := -Wl,--wrap=x_cgo_getstackbound
TAGS_direct := direct
# Lets a small function that makes calls be inlined, which saves two frames in each per-key call.
INLINE := -gcflags 'xtcprob/...=-l=4'

# Go's cache does not see a header outside the package's own folder, but it does see the flags.
HEADER_SUM = -DXTC_HEADER_SUM=$(firstword $(shell cat $(sort $(HEADERS)) internal/gate/gate.h | cksum))

$(UNSTRIPPED): $(LIBRARY_SOURCES)
	@rm -f $@
	CGO_ENABLED=1 GOARCH=$(GOARCH) CC='$(CC)' CGO_LDFLAGS='$(LDFLAGS)' \
	CGO_CFLAGS='$(CPPFLAGS) $(CFLAGS) $(HEADER_SUM)' \
	$(GO) build -buildmode=c-shared -trimpath -buildvcs=false -tags '$(TAGS_$(RUNTIME))' $(INLINE) \
		-ldflags '-buildid= -extldflags "$(LINK) $(LINK_$(RUNTIME))"' -o $@ ./capi

# The checker runs on this machine, whichever CPU the library is for.
CHECK_direct = CGO_ENABLED=0 GOARCH=$(shell $(GO) env GOHOSTARCH) $(GO) run ./tools/gatecheck \
	-objdump '$(OBJDUMP)' $(UNSTRIPPED)

$(LIB).$(VERSION): $(UNSTRIPPED) $(filter-out %_test.go,$(wildcard tools/gatecheck/*.go))
	@rm -f $@
	$(CHECK_$(RUNTIME))
	$(STRIP) --strip-unneeded -o $@ $<

$(LIB): $(LIB).$(VERSION)
	ln -sf $(<F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@
