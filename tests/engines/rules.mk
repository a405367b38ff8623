# Real character controllers, run through the daemon.

ENGINE_TOOLS := tests/engines/node_modules/.package-lock.json

# After the client's own, since each install may need apt.
$(ENGINE_TOOLS): tests/engines/package-lock.json | clients/typescript/node_modules/.package-lock.json
	@cd tests/engines && npm ci --ignore-scripts --no-audit --no-fund

# A variable as the user set it, without the default that another target gives it.
given = $(if $(filter file,$(origin $(1))),,$($(1)))

.PHONY: engines engines-lint
engines: $(BUILD)/footing clients/typescript/dist/index.js $(ENGINE_TOOLS) ## Count false corrections of real controllers; SEED=, CLAIMS=, ENGINES=, MOVES=, LEVEL=file
	@$(if $(findstring godot,$(ENGINES)),$(NEED) godot3-server)
	@rm -rf $(BUILD)/engines
	@FOOTING_BINARY=$(abspath $<) node tests/engines/main.js --out $(BUILD)/engines --seed "$(call given,SEED)" \
	    --claims "$(CLAIMS)" --engines "$(ENGINES)" --moves "$(MOVES)" $(if $(call given,LEVEL),"$(LEVEL)")

.PHONY: drivers
drivers: $(BUILD)/footing clients/typescript/dist/index.js $(ENGINE_TOOLS) ## Count false corrections of real vehicles; SEED=, RUNS=, VEHICLES=, LEVEL=file
	@rm -rf $(BUILD)/drivers
	@FOOTING_BINARY=$(abspath $<) node tests/engines/driving/main.js --out $(BUILD)/drivers --seed "$(call given,SEED)" \
	    --runs "$(RUNS)" --vehicles "$(VEHICLES)" $(if $(call given,LEVEL),"$(LEVEL)")

engines: $(if $(ENGINES)$(MOVES),,drivers)

engines-lint: $(ENGINE_TOOLS)
	@cd tests/engines && node_modules/.bin/eslint .

LINTS += engines-lint
