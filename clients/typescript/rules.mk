# The Node.js client's build, tests and linters, and those of its Colyseus example.

TS       := clients/typescript
COLYSEUS := $(TS)/examples/colyseus
TS_BIN   := $(TS)/node_modules/.bin

include $(TS)/wasm/rules.mk

# Colyseus needs a later Node.js than Debian's.
NODE_22 := configs/with-tool.sh node 22 nodejs

clients/%/node_modules/.package-lock.json: clients/%/package-lock.json
	@$(call need_command,node,nodejs)
	@$(call need_command,npm,npm)
	@cd clients/$* && npm ci --ignore-scripts --no-audit --no-fund

$(TS)/dist/index.js: $(wildcard $(TS)/src/*) $(TS)/tsconfig.json $(TS)/node_modules/.package-lock.json
	@echo "  TSC   $(TS)"
	@rm -rf $(@D)
	@$(TS_BIN)/tsc -p $(TS)

$(COLYSEUS)/dist/main.js: $(wildcard $(COLYSEUS)/src/*) $(COLYSEUS)/tsconfig.json $(TS)/dist/index.js \
                          $(COLYSEUS)/node_modules/.package-lock.json
	@echo "  TSC   $(COLYSEUS)"
	@$(TS_BIN)/tsc -p $(COLYSEUS)

.PHONY: npm-files npm-package colyseus typescript-test typescript-suite colyseus-test typescript-lint

npm-files: $(TS)/dist/index.js $(WASM_FILES)

npm-package: npm-files ## Pack the Node.js client as build/footing-VERSION.tgz
	@mkdir -p $(BUILD)
	@cd $(TS) && npm pack --ignore-scripts --silent --pack-destination "$(abspath $(BUILD))"

colyseus: $(COLYSEUS)/dist/main.js ## Run the Colyseus example, against a daemon that serves the demo
	@$(NODE_22) node $<

# Ubuntu 22.04's own Node.js is 12, and `make test` must still work there.
typescript-test: test-packages ## Test the Node.js client
	@$(call need_command,node,nodejs)
	@+if node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; then $(MAKE) typescript-suite; \
	    else echo "Skipped the Node.js client's tests: they need Node.js 18, and this is $$(node -v)"; fi

typescript-suite: $(BUILD)/footing $(TS)/dist/index.js
	@FOOTING_BINARY=$(abspath $<) node --test $(wildcard $(TS)/test/*.test.mjs)

colyseus-test: $(BUILD)/footing $(COLYSEUS)/dist/main.js
	@FOOTING_BINARY=$(abspath $<) $(NODE_22) node --test $(wildcard $(COLYSEUS)/test/*.test.js)

# The builds are the strict type checks.
typescript-lint: $(COLYSEUS)/dist/main.js $(WASM)/dist/node.mjs
	@cd $(TS) && node_modules/.bin/eslint .

CLIENT_TESTS += typescript-test
SLOW_TESTS   += colyseus-test
LINTS        += typescript-lint
