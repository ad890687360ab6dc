# The C structures of a legacy model come from its schema.
GENERATED += $(BUILD)/generated/program.pb-c.h
OBJECTS += $(BUILD)/generated/program.pb-c.o

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: harness/model/%.proto | $(BUILD)/.packages
	@mkdir -p $(@D)
	@$(PROTOC) --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/generated/program.pb-c.o: $(BUILD)/generated/program.pb-c.c
	@$(COMPILE) -c $< -o $@

# Dependency files leave out system headers, and the generated one counts as such.
$(filter $(BUILD)/objects/harness/model/%,$(OBJECTS)): $(BUILD)/generated/program.pb-c.h

$(BUILD)/objects/harness/model/op_table.o: harness/model/ops.tsv
