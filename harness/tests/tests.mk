# Targets for working on irmatrix itself: test, test-all, unit, releases, lint, format, fuzz and bench.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard harness/tests/unit/*/test_*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard harness/tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 300
# For each function. Clang's own default, 225000, takes nine minutes on two cores.
ANALYZER_STEPS ?= 20000
JOBS := $(shell nproc)
TOOLS = $$(scripts/python-tools.sh)
tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))

.PHONY: test test-all releases unit unit-c unit-driver e2e test-packages lint format fuzz \
	run-fuzzers bench

test: MARKS = not slow
test test-all: test-packages
	@$(MAKE) --no-print-directory -j$(JOBS) all unit
	@$(MAKE) --no-print-directory -j$(JOBS) FLAVOR=sanitize all unit-c
	@$(MAKE) --no-print-directory e2e MARKS='$(MARKS)'

# The bundled cases on the last release of each series, in every IR.
releases:
	./run_tests.sh --paddle 2.6.2,3.0.0,3.1.1,3.2.2,3.3.1 --mode legacy,pt,pir $(RUN_FLAGS)

test-packages:
	@scripts/system-packages.sh build run test

unit-driver e2e: export IRMATRIX_UNDER_TEST = $(abspath $(BUILD)/irmatrix)

unit: unit-c unit-driver

unit-c: $(UNIT_TESTS)
	@for test in $^; do G_SLICE=always-malloc $$test || exit 1; done

# The tests in driver/paddle/ share one import of Paddle, in the environment that irmatrix caches.
unit-driver: program
	$(TOOLS)/pytest -q harness/tests/driver --ignore harness/tests/driver/paddle
	$$(cd harness/tests && python3 -c 'from project import *; print(paddle_python(NEW))') \
		-m pytest -q harness/tests/driver/paddle

e2e: all
	$(TOOLS)/pytest -q -n $(JOBS) --dist loadgroup -m '$(MARKS)' harness/tests/e2e $(PYTEST_FLAGS)

lint: all
	@scripts/system-packages.sh lint
	@clang-format --dry-run --Werror $(call tracked,'*.c' '*.h')
	@printf '%s\n' $(call tracked,'*.c') | \
		xargs -P $(JOBS) -I{} clang-tidy --quiet {} -- $(SOURCE_FLAGS) $(WARNINGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) 2>/dev/null
	shellcheck .ci/run packaging/completion/irmatrix $(call tracked,'*.sh')
	$(TOOLS)/ruff check
	$(TOOLS)/ruff format --check
	$(TOOLS)/mypy

format:
	@clang-format -i $(call tracked,'*.c' '*.h')
	@$(TOOLS)/ruff check --quiet --fix-only
	@$(TOOLS)/ruff format --quiet

fuzz:
	@scripts/system-packages.sh build lint
	@$(MAKE) --no-print-directory -j$(JOBS) FLAVOR=fuzz CC=clang run-fuzzers

$(FUZZERS): $(BUILD)/%: $(BUILD)/objects/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(COMPILE) -fsanitize=fuzzer $^ $(LIBS) -o $@

# fuzz_NAME.c starts from the files in seeds/NAME. ONLY=NAME picks one fuzzer.
run-fuzzers: $(addsuffix .run,$(filter $(if $(ONLY),%/fuzz_$(ONLY),%),$(FUZZERS)))
$(BUILD)/harness/tests/fuzz/fuzz_%.run: $(BUILD)/harness/tests/fuzz/fuzz_%
	@mkdir -p $<.corpus
	@G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -malloc_limit_mb=256 \
		-artifact_prefix=$<. $<.corpus $(wildcard harness/tests/fuzz/seeds/$*) >$<.log 2>&1 || \
		{ tail -n 60 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

# ONLY=NAME picks bench_NAME.py. Each names the variables that add real projects to it.
bench: all test-packages
	@for bench in harness/tests/bench/bench_$(or $(ONLY),*).py; do \
		$(TOOLS)/python $$bench || exit 1; done
