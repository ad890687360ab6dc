# docs/api-matrix.md describes the target and these variables.
API_MATRIX ?= $(BUILD)/api-matrix
PADDLES ?= 3.0.0,3.1.1,3.2.2,3.3.1
REFERENCE := 2.6.2
MATRIX_SCRIPTS = PYTHONPATH=harness/driver OMP_NUM_THREADS=1

.PHONY: api-matrix
api-matrix: all
	@test ! -e '$(API_MATRIX)' || test -e '$(API_MATRIX)/rules/matrix.rules' || \
		{ echo '$(API_MATRIX) is no earlier matrix. Give API_MATRIX a new folder.'; exit 2; }
	@rm -rf '$(API_MATRIX)'
	@$(MATRIX_SCRIPTS) "$$($(BUILD)/irmatrix env --paddle $(REFERENCE))" \
		harness/api_matrix/write_cases.py '$(API_MATRIX)' --only '$(value APIS)' \
		--sample $(or $(SAMPLE),0) --seed $(or $(SEED),0)
	@cd '$(API_MATRIX)' && { '$(abspath $(BUILD))/irmatrix' run --compare-values \
		--mode default,legacy,pir --paddle $(REFERENCE) $(if $(PADDLES),--paddle $(PADDLES)) \
		$(RUN_FLAGS) >run.log; test $$? -le 1; } && tail -n 1 run.log
	@$(MATRIX_SCRIPTS) python3 harness/api_matrix/explain.py '$(API_MATRIX)'
