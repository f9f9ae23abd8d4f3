# make install, install-unstripped, uninstall and dist: see docs/install.md.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
INSTALL ?= install

INSTALLED_LIB = $(DESTDIR)$(LIBDIR)/libxtc_prob.so
INSTALLED_HEADERS = $(DESTDIR)$(INCLUDEDIR)/xtc_prob
INSTALLED_CMAKE = $(DESTDIR)$(LIBDIR)/cmake/xtc_prob
INSTALLED_PC = $(DESTDIR)$(LIBDIR)/pkgconfig/xtc_prob.pc
INSTALLED_MAN = $(DESTDIR)$(MANDIR)/man3

# $(call install_template,DESTINATION) fills in the template of that name.
install_template = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' \
	-e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	packaging/$(notdir $1).in >$1 && chmod 644 $1

.PHONY: install install-unstripped uninstall dist

install: LIB_TO_INSTALL = $(LIB).$(VERSION)
install-unstripped: LIB_TO_INSTALL = $(UNSTRIPPED)
install install-unstripped: $(LIB)
	umask 022 && mkdir -p $(INSTALLED_HEADERS) $(INSTALLED_CMAKE) $(dir $(INSTALLED_PC)) $(INSTALLED_MAN)
	$(INSTALL) -m 755 $(LIB_TO_INSTALL) $(INSTALLED_LIB).$(VERSION)
	ln -sf libxtc_prob.so.$(VERSION) $(DESTDIR)$(LIBDIR)/$(SONAME)
	ln -sf $(SONAME) $(INSTALLED_LIB)
	$(INSTALL) -m 644 $(HEADERS) $(INSTALLED_HEADERS)
	$(INSTALL) -m 644 man/xtc_prob.3 $(INSTALLED_MAN)
	@for name in $(FUNCTIONS); do ln -sf xtc_prob.3 $(INSTALLED_MAN)/$$name.3 || exit; done
	@$(call install_template,$(INSTALLED_PC))
	@$(call install_template,$(INSTALLED_CMAKE)/xtc_prob-config.cmake)
	@$(call install_template,$(INSTALLED_CMAKE)/xtc_prob-config-version.cmake)

uninstall:
	rm -f $(INSTALLED_LIB) $(INSTALLED_LIB).$(VERSION) $(DESTDIR)$(LIBDIR)/$(SONAME) $(INSTALLED_PC)
	rm -rf $(INSTALLED_HEADERS) $(INSTALLED_CMAKE)
	@rm -f $(patsubst %,$(INSTALLED_MAN)/%.3,xtc_prob $(FUNCTIONS))

DIST := xtc_prob-$(VERSION)

# The last commit and its Go modules. Order, owners, modes and times are fixed, for equal bytes.
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	git archive -o $(BUILD)/$(DIST).tar HEAD
	tar -xf $(BUILD)/$(DIST).tar -C $(BUILD)/$(DIST)
	$(GO) -C $(BUILD)/$(DIST) mod vendor
	tar -cf $(BUILD)/$(DIST).tar -C $(BUILD) --format=ustar --sort=name --numeric-owner --owner=0 \
		--group=0 --mode=u=rwX,go=rX,a-s --mtime=@$$(git log -1 --format=%ct) $(DIST)
	gzip -9nf $(BUILD)/$(DIST).tar
	rm -rf $(BUILD)/$(DIST)
