# The keeper needs libc only. Python loads the library, so no sanitizer runtime may be in it.
KEEPER_SOURCES := harness/keeper/keep.c harness/base/processes.c harness/base/tree.c
SUPPORT += $(BUILD)/irmatrix-keeper $(BUILD)/libirmatrix-keeper.so

$(BUILD)/irmatrix-keeper: harness/keeper/main.c $(KEEPER_SOURCES) $(KEEPER_SOURCES:.c=.h) | build/.packages
	@mkdir -p $(@D)
	@$(COMPILE) $(filter %.c,$^) $(LDFLAGS) -o $@

$(BUILD)/libirmatrix-keeper.so: $(KEEPER_SOURCES) $(KEEPER_SOURCES:.c=.h) | build/.packages
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fPIC -shared $(filter %.c,$^) $(LDFLAGS) -o $@
