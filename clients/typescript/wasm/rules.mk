# libfooting as WebAssembly, and its wrapper. WASI gives it a C library.

WASM         := $(TS)/wasm
WASM_BUILD   := build/wasm
WASM_CC      ?= clang
WASM_FILES   := $(WASM)/dist/footing.wasm $(WASM)/dist/node.mjs
WASM_SOURCES := $(filter-out server/base/file.c,$(call sources,$(LIBRARY_PARTS))) $(WASM)/system/system.c
WASM_FLAGS   := --target=wasm32-wasi -O2 -mbulk-memory -msign-ext -mnontrapping-fptoint
WASM_COMPILE  = $(WASM_CC) $(WASM_FLAGS) $(LANGUAGE) -I$(WASM)/system -include $(WASM)/system/system.h

.PHONY: wasm-packages wasm-test wasm-speed

wasm-packages:
	@$(NEED) clang lld wasi-libc libclang-rt-dev-wasm32

$(WASM_BUILD)/%.o: %.c | wasm-packages
	@mkdir -p $(@D)
	@echo "  CC    $< (WebAssembly)"
	@$(WASM_COMPILE) -Werror -MMD -MP -c $< -o $@

$(WASM)/src/abi.mts: $(WASM)/describe.mjs protocol/footing_types.h server/library/footing.h \
                     | wasm-packages $(TS)/node_modules/.package-lock.json
	@mkdir -p $(WASM_BUILD)
	@node $< $(WASM_BUILD) $(filter %.h,$^)
	@$(WASM_COMPILE) -fsyntax-only $(WASM_BUILD)/abi.c || { rm $@; exit 1; }

# With the stack first in memory, an overflow traps.
$(WASM)/dist/footing.wasm: $(patsubst %.c,$(WASM_BUILD)/%.o,$(WASM_SOURCES)) $(WASM)/src/abi.mts
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(WASM_CC) $(WASM_FLAGS) -nostartfiles -Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=1048576 \
	    @$(WASM_BUILD)/exports $(filter %.o,$^) -o $@

$(WASM)/dist/node.mjs: $(wildcard $(WASM)/src/*) $(WASM)/src/abi.mts $(WASM)/tsconfig.json $(TS)/dist/index.js
	@echo "  TSC   $(WASM)"
	@$(TS_BIN)/tsc -p $(WASM)

wasm-test: $(BUILD)/footing $(WASM_FILES) ## Hold the WebAssembly mover to the daemon's bits
	@FOOTING_BINARY=$(abspath $<) node --test $(wildcard $(WASM)/test/*.test.mjs)

wasm-speed: $(BUILD)/footing $(WASM_FILES)
	@FOOTING_BINARY=$(abspath $<) node $(WASM)/test/speed.mjs

-include $(shell find $(WASM_BUILD) -name '*.d' 2>/dev/null)

SLOW_TESTS += wasm-test
