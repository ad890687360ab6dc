# The compiler does not list what .incbin reads.
$(BUILD)/objects/harness/report/page/page.o: $(wildcard $(addprefix harness/report/page/*.,html css js))

ifeq ($(FLAVOR),coverage)
override LDFLAGS += harness/tests/coverage/flush.c -Wl,--wrap=_exit
endif

# The cases' coverage by mode, then the harness's own. RUN_FLAGS and PYTEST_FLAGS narrow the two.
.PHONY: coverage run-coverage
coverage: test-packages
	@$(MAKE) --no-print-directory -j$(JOBS) FLAVOR=coverage all
	@$(MAKE) --no-print-directory FLAVOR=coverage run-coverage

run-coverage: all
	@find $(BUILD) -name '*.gcda' -delete
	IRMATRIX_PADDLE=$${IRMATRIX_PADDLE:-3.3.1} $(BUILD)/irmatrix run --quiet --coverage $(RUN_FLAGS)
	@$(TOOLS)/python harness/tests/coverage/measure.py begin $(BUILD)
	@$(MAKE) --no-print-directory -j$(JOBS) unit
	@status=0; IRMATRIX_OWN_COVERAGE=$(abspath $(BUILD)) PYTHONPATH=$(abspath harness/tests/coverage) \
		GCOV_ERROR_FILE=/dev/null $(MAKE) --no-print-directory e2e || status=$$?; \
		$(TOOLS)/python harness/tests/coverage/measure.py end $(BUILD) && exit $$status
