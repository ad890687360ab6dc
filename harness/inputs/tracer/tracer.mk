# Preloaded into users' processes, so no sanitizer runtime may be in it.
SUPPORT += $(BUILD)/libirmatrix-tracer.so

$(BUILD)/libirmatrix-tracer.so: $(wildcard harness/inputs/tracer/*.[ch]) \
		harness/inputs/trace_format.h | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fPIC -shared -fvisibility=hidden -ftls-model=initial-exec \
		$(filter %.c,$^) $(LDFLAGS) -ldl -lpthread -o $@
