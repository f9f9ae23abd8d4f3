# make install, install-unstripped, uninstall and dist: see docs/install.md.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DATADIR ?= $(PREFIX)/share
INSTALL ?= install

INSTALLED_COMMAND = $(DESTDIR)$(BINDIR)/xtc-prob
INSTALLED_LIB = $(DESTDIR)$(LIBDIR)/libxtc_prob.so
INSTALLED_STATIC_LIB = $(DESTDIR)$(LIBDIR)/libxtc_prob.a
INSTALLED_HEADERS = $(DESTDIR)$(INCLUDEDIR)/xtc_prob
INSTALLED_CMAKE = $(DESTDIR)$(LIBDIR)/cmake/xtc_prob
INSTALLED_PC = $(DESTDIR)$(LIBDIR)/pkgconfig/xtc_prob.pc
INSTALLED_MAN = $(DESTDIR)$(MANDIR)/man
INSTALLED_BASH = $(DESTDIR)$(DATADIR)/bash-completion/completions/xtc-prob
# Under /usr, Debian's zsh looks only in a folder of its own.
FOR_DEBIAN = $(and $(filter /usr/share,$(abspath $(DATADIR))),$(wildcard /etc/debian_version))
INSTALLED_ZSH = $(DESTDIR)$(DATADIR)/zsh/$(if $(FOR_DEBIAN),vendor-completions,site-functions)/_xtc-prob

LIBRARY_PAGES := $(wildcard man/*.3)
# Prints "NAME.3 PAGE" for each name in a page's NAME section, other than the page's own.
LIST_LINKS = awk -f packaging/man-links.awk $(LIBRARY_PAGES)

# So that an installed prefix can move, the templates find it from their own folders if they lie in it.
space := $() $()
within_prefix = $(patsubst $(abspath $(PREFIX))/%,%,$(filter $(abspath $(PREFIX))/%,$(abspath $1)))
from_prefix = $(if $(call within_prefix,$1),$${prefix}/$(call within_prefix,$1),$1)
UP_FROM_LIBDIR = $(subst $(space),,$(patsubst %,/..,$(subst /, ,$(call within_prefix,$(LIBDIR)))))
# pkg-config leaves out the system's own folders only if they are spelled plainly.
MOVABLE = $(if $(filter /usr,$(abspath $(PREFIX))),,$(UP_FROM_LIBDIR))

# $(call install_template,DESTINATION,LIBDIR_FROM_THERE) fills in the template of that name.
install_template = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' \
	-e 's|@PREFIX@|$(if $(MOVABLE),$2$(UP_FROM_LIBDIR),$(PREFIX))|' \
	-e 's|@LIBDIR@|$(call from_prefix,$(LIBDIR))|' -e 's|@INCLUDEDIR@|$(call from_prefix,$(INCLUDEDIR))|' \
	packaging/$(notdir $1).in >$1 && chmod 644 $1

.PHONY: install install-unstripped uninstall dist

install: LIB_TO_INSTALL = $(LIB).$(VERSION)
install: REWRITE_COMMAND = $(STRIP)
install-unstripped: LIB_TO_INSTALL = $(UNSTRIPPED)
# Debian's dwz refuses the sections as Go's own linker lays them out.
install-unstripped: REWRITE_COMMAND = $(OBJCOPY)
install install-unstripped: all
	umask 022 && mkdir -p $(INSTALLED_HEADERS) $(INSTALLED_CMAKE) $(dir $(INSTALLED_PC)) \
		$(dir $(INSTALLED_COMMAND) $(INSTALLED_BASH) $(INSTALLED_ZSH)) $(INSTALLED_MAN)1 $(INSTALLED_MAN)3
	$(INSTALL) -m 755 $(COMMAND) $(INSTALLED_COMMAND)
	$(REWRITE_COMMAND) $(INSTALLED_COMMAND)
	$(INSTALL) -m 644 man/xtc-prob.1 $(INSTALLED_MAN)1
	$(INSTALL) -m 644 packaging/xtc-prob.bash $(INSTALLED_BASH)
	$(INSTALL) -m 644 packaging/xtc-prob.zsh $(INSTALLED_ZSH)
	$(INSTALL) -m 755 $(LIB_TO_INSTALL) $(INSTALLED_LIB).$(VERSION)
	ln -sf libxtc_prob.so.$(VERSION) $(DESTDIR)$(LIBDIR)/$(SONAME)
	ln -sf $(SONAME) $(INSTALLED_LIB)
	$(INSTALL) -m 644 $(STATIC_LIB) $(INSTALLED_STATIC_LIB)
	$(INSTALL) -m 644 $(HEADERS) $(INSTALLED_HEADERS)
	$(INSTALL) -m 644 $(LIBRARY_PAGES) $(INSTALLED_MAN)3
	@$(LIST_LINKS) | while read -r link page; do ln -sf $$page $(INSTALLED_MAN)3/$$link || exit; done
	@$(call install_template,$(INSTALLED_PC),$${pcfiledir}/..)
	@$(call install_template,$(INSTALLED_CMAKE)/xtc_prob-config.cmake,$${here}/../..)
	@$(call install_template,$(INSTALLED_CMAKE)/xtc_prob-config-version.cmake)

uninstall:
	rm -f $(INSTALLED_LIB) $(INSTALLED_LIB).$(VERSION) $(DESTDIR)$(LIBDIR)/$(SONAME)
	rm -f $(INSTALLED_STATIC_LIB) $(INSTALLED_PC) $(INSTALLED_COMMAND) $(INSTALLED_MAN)1/xtc-prob.1
	rm -f $(INSTALLED_BASH) $(INSTALLED_ZSH)
	rm -rf $(INSTALLED_HEADERS) $(INSTALLED_CMAKE)
	@rm -f $(addprefix $(INSTALLED_MAN)3/,$(notdir $(LIBRARY_PAGES)) $(shell $(LIST_LINKS) | cut -d' ' -f1))

DIST := xtc_prob-$(VERSION)

# The last commit and its Go modules. Order, owners, modes and times are fixed, for equal bytes.
# The command gets a link in place of its copy of the library, so that a patch reaches both.
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	git archive -o $(BUILD)/$(DIST).tar HEAD
	tar -xf $(BUILD)/$(DIST).tar -C $(BUILD)/$(DIST)
	$(GO) -C $(BUILD)/$(DIST) mod vendor
	$(GO) -C $(BUILD)/$(DIST)/$(COMMAND_MODULE) mod vendor
	cd $(BUILD)/$(DIST)/$(COMMAND_MODULE)/vendor/xtcprob && rm -rf internal prob && ln -s ../../../../internal ../../../../prob .
	tar -cf $(BUILD)/$(DIST).tar -C $(BUILD) --format=ustar --sort=name --numeric-owner --owner=0 \
		--group=0 --mode=u=rwX,go=rX,a-s --mtime=@$$(git log -1 --format=%ct) $(DIST)
	gzip -9nf $(BUILD)/$(DIST).tar
	rm -rf $(BUILD)/$(DIST)
