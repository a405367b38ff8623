# The arena: a game in the browser, and its test.

ARENA := clients/arena

$(ARENA)/dist/server.js: $(wildcard $(ARENA)/src/*) $(ARENA)/tsconfig.json $(ARENA)/node_modules/.package-lock.json \
                         clients/typescript/wasm/dist/node.mjs
	@echo "  TSC   $(ARENA)"
	@$(TS_BIN)/tsc -p $(ARENA)

.PHONY: play arena-test arena-lint

play: $(BUILD)/footing $(ARENA)/dist/server.js npm-files ## Play in a browser and try to cheat, on the demo or LEVEL=file
	@$(ARENA)/play.sh $< "$(LEVEL)" $(FLAGS)

arena-test: $(BUILD)/footing $(ARENA)/dist/server.js npm-files ## Play the arena in Chromium, or in CHROMIUM=program
	@$(call need_command,$(CHROMIUM),chromium)
	@FOOTING_BINARY=$(abspath $<) CHROMIUM="$$(command -v $(CHROMIUM))" node --test $(wildcard $(ARENA)/test/*.test.js)

# The build is the strict type check.
arena-lint: $(ARENA)/dist/server.js
	@cd $(ARENA) && ../../$(TS_BIN)/eslint -c ../typescript/eslint.config.mjs src test

SLOW_TESTS += arena-test
LINTS      += arena-lint
