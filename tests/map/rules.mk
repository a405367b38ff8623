# The live map's tests and linters.

MAP_TOOLS := tests/map/node_modules/.package-lock.json
CHROMIUM  ?= chromium
FIREFOX   ?= firefox-esr

$(MAP_TOOLS): tests/map/package-lock.json | test-packages
	@$(call need_command,node,nodejs)
	@$(call need_command,npm,npm)
	@cd tests/map && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: map-test map-lint
map-test: $(BUILD)/footing $(MAP_TOOLS) ## Test the live map in Chromium and Firefox, or in CHROMIUM=program and FIREFOX=program
	@$(call need_command,$(CHROMIUM),chromium)
	@$(call need_command,$(FIREFOX),$$(grep -qx ID=ubuntu /etc/os-release && echo firefox || echo firefox-esr))
	@FOOTING_BINARY=$(abspath $<) CHROMIUM="$$(command -v $(CHROMIUM))" FIREFOX="$$(command -v $(FIREFOX) || command -v firefox)" \
	    node $(if $(ONLY),--test-name-pattern='$(ONLY)') tests/map/map.test.js

map-lint: $(MAP_TOOLS)
	@tests/map/node_modules/.bin/tsc -p tests/map
	@tests/map/node_modules/.bin/eslint -c tests/map/eslint.config.js server/admin/map tests/map/*.js

SLOW_TESTS += map-test
LINTS      += map-lint
