# The program finds its support files beside its real path, so they are installed as one folder.
PREFIX ?= /usr/local
PROGRAM_DIR ?= $(DESTDIR)$(PREFIX)/lib/irmatrix
INSTALLED = $(DESTDIR)$(PREFIX)

.PHONY: install install-program bundle wheel

install-program: program
	rm -rf '$(PROGRAM_DIR)/python' && mkdir -p '$(PROGRAM_DIR)/python'
	install $(BUILD)/irmatrix $(filter-out %/python,$(SUPPORT)) '$(PROGRAM_DIR)'
	tar -C harness/driver --exclude=__pycache__ -cf - irmatrix | \
		tar -C '$(PROGRAM_DIR)/python' --no-same-owner -xf -

install: install-program $(BUILD)/uv
	[ ! -e $(BUILD)/uv ] || install $(BUILD)/uv '$(PROGRAM_DIR)'
	mkdir -p '$(INSTALLED)/bin' '$(INSTALLED)/lib/pkgconfig'
	ln -sf ../lib/irmatrix/irmatrix '$(INSTALLED)/bin/irmatrix'
	install -Dm644 harness/include/irmatrix.h '$(INSTALLED)/include/irmatrix.h'
	install -Dm644 packaging/irmatrix.1 '$(INSTALLED)/share/man/man1/irmatrix.1'
	install -Dm644 packaging/completion/irmatrix '$(INSTALLED)/share/bash-completion/completions/irmatrix'
	sed 's/@VERSION@/$(VERSION)/' packaging/irmatrix.pc.in >'$(INSTALLED)/lib/pkgconfig/irmatrix.pc'

# For the wheel: the program's folder with every library that is not part of glibc.
bundle: install-program
	strip --strip-debug '$(PROGRAM_DIR)/irmatrix' '$(PROGRAM_DIR)/irmatrix-keeper'
	packaging/bundle-libraries.sh '$(PROGRAM_DIR)'

wheel:
	@packaging/wheel.sh
