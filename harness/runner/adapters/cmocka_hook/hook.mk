# Preloaded into users' programs, so no sanitizer runtime may be in it.
SUPPORT += $(BUILD)/libirmatrix-cmocka.so

$(BUILD)/libirmatrix-cmocka.so: $(wildcard harness/runner/adapters/cmocka_hook/*.[ch]) \
		harness/include/irmatrix.h | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fPIC -shared $(filter %.c,$^) $(LDFLAGS) -ldl -o $@
