# The compiler does not list what .incbin reads.
$(BUILD)/objects/harness/report/page_assets.o: $(wildcard harness/report/page/*)
