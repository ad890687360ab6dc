# The reaper needs libc only. Python loads the library, so no sanitizer runtime may be in it.
REAPER_SOURCES := harness/runner/process/reaper.c harness/base/processes.c harness/base/tree.c \
	harness/trees/path_calls.c
REAPER_FILES := $(REAPER_SOURCES) $(REAPER_SOURCES:.c=.h)
SUPPORT += $(BUILD)/irmatrix-reaper $(BUILD)/libirmatrix-reaper.so

$(BUILD)/irmatrix-reaper: harness/runner/process/reaper_main.c $(REAPER_FILES) | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(COMPILE) $(filter %.c,$^) $(LDFLAGS) -o $@

$(BUILD)/libirmatrix-reaper.so: $(REAPER_FILES) | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fPIC -shared $(filter %.c,$^) $(LDFLAGS) -o $@
