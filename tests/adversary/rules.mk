# A player that searches for cheats: docs/adversary.md.

.PHONY: adversary adversary-test

# A world's memory comes from arena.c, so that a copy of those bytes is a way back to it.
ARENA_WRAPS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup,--wrap=free

$(BUILD)/adversary: $(call objects,tests/adversary) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(ARENA_WRAPS) $(LIBS) -o $@

adversary: $(BUILD)/adversary ## Search for cheats; ARGS='--seconds 600 --scene ladder' says how
	@$< --out $(BUILD)/cheats $(ARGS)

adversary-test: $(BUILD)/adversary ## Rerun the cheats that were once found, and test the adversary
	@tests/adversary/test.sh $<
