SUPPORT += $(BUILD)/bundle.sh $(BUILD)/shard_job.sh

$(BUILD)/%.sh: harness/remote/%.sh
	@install -D $< $@
