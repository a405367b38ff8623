# A player that searches for cheats: docs/testing.md.

.PHONY: adversary adversary-test

# A world's memory comes from arena.c, so that a copy of those bytes is a way back to it.
ARENA_WRAPS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=free

$(BUILD)/adversary: $(call objects,tests/adversary) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(ARENA_WRAPS) $(LIBS) -o $@

adversary: $(BUILD)/adversary ## Search for cheats; ARGS='--seconds 600 --scene ladder' says how
	@$< --out $(BUILD)/cheats $(ARGS)

adversary-test: $(BUILD)/adversary ## Rerun the cheats that were once found, and test the adversary
	@tests/adversary/test.sh $<

.PHONY: driver-adversary driver-adversary-test

$(BUILD)/driver-adversary: $(call objects,tests/adversary/drivers) $(BUILD)/obj/tests/adversary/arena.o $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(ARENA_WRAPS) $(LIBS) -o $@

driver-adversary: $(BUILD)/driver-adversary ## Search for drivers' cheats; DRIVER_ARGS='--seconds 600' says how
	@$< --out $(BUILD)/cheats $(DRIVER_ARGS)

# In observe mode every claim stands, so a short search breaks most bounds.
driver-adversary-test: $(BUILD)/driver-adversary
	@$< --observe --rows 1000 | grep -o 'bound `.*`' | sort -u | xargs | \
	    grep -q 'acceleration.*depth.*height.*shore.*speed.*wall'
	@$< --rows 1000 >/dev/null
	@$< tests/adversary/drivers/cheats/*.txt

adversary: $(if $(ARGS),,driver-adversary)
adversary-test: driver-adversary-test
