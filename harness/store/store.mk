$(BUILD)/objects/harness/store/database.o: harness/store/schema.sql
