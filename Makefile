# FLAVOR=sanitize, coverage or fuzz builds the same tree, instrumented, in a folder of its own.
# packaging/wheel.sh sets FLAVOR=wheel, and LIBRARY_PREFIX to where its own libraries are.
FLAVOR ?=
BUILD := build$(if $(FLAVOR),/$(FLAVOR))
VERSION := $(shell cat VERSION)
PACKAGES := glib-2.0 jansson libprotobuf-c sqlite3 libxxhash

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PROTOC ?= protoc-c
FLAGS_sanitize := -O0 -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS_coverage := -O0 --coverage
FLAGS_fuzz := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-unused-parameter -Wno-missing-field-initializers
# pkg-config runs in the recipes: on a bare machine it is installed by then.
SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE -DIRMATRIX_VERSION='"$(VERSION)"' -Iharness \
	-Iharness/include -isystem $(BUILD)/generated $$($(PKG_CONFIG) --cflags $(PACKAGES))
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(FLAGS_$(FLAVOR))
LIBS = $(LDFLAGS) $$($(PKG_CONFIG) --libs $(PACKAGES)) -lm -pthread
# A wheel has its libraries in libs/. The old kind of run path also serves what those need.
RUN_PATH = -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/libs'

# Not in the archive: the tests, each program's main, and the libraries that other processes load.
APART := harness/tests/% %main.c harness/runner/process/reaper.c harness/runner/adapters/cmocka_hook/% \
	harness/reuse/tracer/%
SOURCES := $(filter-out $(APART),$(shell find harness -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)
ARCHIVE := $(BUILD)/libharness.a
C_CASES := $(patsubst %.c,$(BUILD)/%,$(shell find $(wildcard cases) /dev/null -name 'test_*.c'))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all program clean

# A part with build steps of its own adds to OBJECTS, GENERATED (headers) and SUPPORT (files that
# the program looks for beside itself).
SUPPORT := $(BUILD)/python
include $(sort $(shell find harness -name '*.mk')) packaging/install.mk

all: program $(C_CASES) $(BUILD)/uv
program: $(BUILD)/irmatrix $(SUPPORT)

$(BUILD)/.packages: scripts/system-packages.sh
	@$(if $(LIBRARY_PREFIX),,scripts/system-packages.sh build)
	@mkdir -p $(@D) && touch $@

$(BUILD)/objects/%.o: %.c VERSION | $(BUILD)/.packages $(GENERATED)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(ARCHIVE): $(OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/irmatrix: $(BUILD)/objects/harness/cli/main.o $(ARCHIVE)
	@echo "link $@"
	@$(COMPILE) $^ $(LIBS) $(RUN_PATH) -o $@

# The wheel depends on uv's own instead.
$(BUILD)/uv: scripts/fetch-uv.sh | $(BUILD)/.packages
	@scripts/fetch-uv.sh $@

$(BUILD)/python:
	@mkdir -p $(@D) && ln -sfnr harness/driver $@

$(C_CASES) $(UNIT_TESTS): $(BUILD)/%: $(BUILD)/objects/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(COMPILE) $^ $(LIBS) -lcmocka -o $@

clean:
	rm -rf build dist

-include $(shell find $(wildcard $(BUILD)/objects) /dev/null -name '*.d')
