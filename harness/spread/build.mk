SUPPORT += $(BUILD)/bundle.sh $(BUILD)/shard.sh

$(BUILD)/%.sh: harness/spread/%.sh
	@install -D $< $@
