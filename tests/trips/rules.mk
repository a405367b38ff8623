# The share of recorded players' trips that a follower makes too.

$(BUILD)/trips: $(call objects,tests/trips) $(patsubst %,$(BUILD)/obj/tests/support/%.o,fairness trips) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(LIBS) -o $@

.PHONY: trips
trips: $(BUILD)/trips ## Have a follower make the trips of the sample traces, or TRACES=folder; ARGS=--list
	@$< $(ARGS) $(TRACES)
