# Preloaded into users' processes, so no sanitizer runtime may be in it. It is bound as it is
# loaded, since binding later takes kilobytes of a stack that may be small.
SUPPORT += $(BUILD)/libirmatrix-tracer.so

$(BUILD)/libirmatrix-tracer.so: $(wildcard harness/reuse/tracer/*.[ch]) \
		harness/reuse/trace_format.h harness/trees/path_calls.h | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fPIC -shared -fvisibility=hidden -ftls-model=initial-exec \
		$(filter %.c,$^) $(LDFLAGS) -Wl,-z,now -ldl -lpthread -o $@
