# The table of false corrections on recorded traces.

TRACES ?= tests/fixtures/traces $(wildcard ../shared/traces)

$(BUILD)/traces: $(call objects,tests/traces) $(BUILD)/obj/tests/support/fairness.o $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(LIBS) -o $@

.PHONY: traces
traces: $(BUILD)/traces ## Count false corrections on the sample traces, TRACES=folder, or TRACE=file LEVEL=file
	@$< $(ARGS) $(if $(TRACE),--level "$(LEVEL)" "$(TRACE)",$(TRACES))
