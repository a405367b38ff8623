# Fuzzing. The targets are linked twice: with libFuzzer, and with a main that only reruns files.

SECONDS       ?= 600
FUZZ_TARGETS  := messages calls admin opengex levels manifest baked recording state
FUZZ_PACKAGES := clang libclang-rt-dev llvm
FUZZ_PARTS    := $(call objects,tests/fuzz) $(BUILD)/obj/tests/support/faces.o \
                 $(filter-out %/main.o,$(call objects,server/cli)) $(ARCHIVE)
FUZZ_WRAPS     = $(shell sed -n 's/^WRAPS(\(.*\));/-Wl,--wrap=\1/p' tests/fuzz/*.c)

.PHONY: fuzz fuzz-test fuzz-seeds

# Watching comparisons finds a parser's magic numbers. In geometry it only halves the speed.
$(call objects,server/geometry server/world server/bake tests/fuzz): \
    CPPFLAGS += $(if $(findstring fuzzer,$(CFLAGS)),-fno-sanitize-coverage=trace-cmp)

$(BUILD)/fuzz-rerun: $(BUILD)/obj/tests/fuzz/mains/rerun.o $(FUZZ_PARTS)
$(BUILD)/libfuzzer: $(BUILD)/obj/tests/fuzz/mains/libfuzzer.o $(FUZZ_PARTS)
$(BUILD)/libfuzzer: FUZZ_MAIN = -fsanitize=fuzzer
$(BUILD)/fuzz-rerun $(BUILD)/libfuzzer:
	@echo "  LINK  $@"
	@$(LINK) $(FUZZ_MAIN) $^ $(FUZZ_WRAPS) $(LIBS) -o $@

fuzz-seeds: test-packages
	@$(PYTHON) -B tests/fuzz/seeds.py $(BUILD)/seeds

fuzz-test: $(BUILD)/fuzz-rerun fuzz-seeds ## Run the fuzz targets on their seeds and past findings
	@for target in $(FUZZ_TARGETS); do \
	    ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1 \
	    LSAN_OPTIONS=suppressions=tests/fuzz/leaks.txt:print_suppressions=0 \
	    $< $$target $(BUILD)/seeds/$$target/* || exit; \
	done
	@echo "The fuzz targets pass their seeds and findings."

fuzz: test-packages ## Fuzz each target for SECONDS (600) under the sanitizers; ONLY=target picks one
	@$(NEED) $(FUZZ_PACKAGES)
	@$(MAKE) $(BUILD)/fuzz/libfuzzer fuzz-seeds BUILD=$(BUILD)/fuzz CC=clang \
	    SANITIZE=address,undefined CFLAGS='-O1 -gline-tables-only -fsanitize=fuzzer-no-link'
	@for target in $(or $(ONLY),$(FUZZ_TARGETS)); do \
	    tests/fuzz/run.sh $(BUILD)/fuzz $$target $(SECONDS) || exit; \
	done
