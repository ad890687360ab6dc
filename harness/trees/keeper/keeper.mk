SUPPORT += $(BUILD)/irmatrix-keeper

$(BUILD)/irmatrix-keeper: $(BUILD)/objects/harness/trees/keeper/keeper_main.o $(ARCHIVE)
	@echo "link $@"
	@$(COMPILE) $^ $(LIBS) $(RUN_PATH) -o $@
