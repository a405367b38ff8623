# Fuzzing. The targets are linked twice: with libFuzzer, and with a main that only reruns files.

SECONDS       ?= 600
FUZZ_PACKAGES := clang libclang-rt-dev llvm
FUZZ_PARTS    := $(call objects,tests/fuzz) $(BUILD)/obj/tests/support/faces.o \
                 $(filter-out %/main.o,$(call objects,server/cli)) $(ARCHIVE)
FUZZ_WRAPS     = $(shell sed -n 's/.*__wrap_\(\w*\).*/-Wl,--wrap=\1/p' tests/fuzz/*.c)

.PHONY: fuzz fuzz-test fuzz-seeds fuzz-lint

# All of the product's branches guide libFuzzer. In the parsers it also watches comparisons, which
# finds their magic numbers, and lines are counted. In geometry that would only halve the speed.
ifdef FUZZING
$(call objects,$(PARTS) server/cli): CPPFLAGS += -fsanitize-coverage=inline-8bit-counters,pc-table
$(call objects,protocol clients/c $(addprefix server/,admin base cli cluster commands net scene service \
    space/file store tune wire)): CPPFLAGS += -fsanitize-coverage=trace-cmp -fprofile-instr-generate -fcoverage-mapping
endif

$(BUILD)/fuzz-rerun: $(BUILD)/obj/tests/fuzz/mains/rerun.o $(FUZZ_PARTS)
$(BUILD)/libfuzzer: $(BUILD)/obj/tests/fuzz/mains/libfuzzer.o $(call objects,tests/fuzz/mutators) $(FUZZ_PARTS)
$(BUILD)/libfuzzer: FUZZ_MAIN = -fsanitize=fuzzer -fsanitize-link-c++-runtime -fprofile-instr-generate
$(BUILD)/fuzz-rerun $(BUILD)/libfuzzer:
	@echo "  LINK  $@"
	@$(LINK) $(FUZZ_MAIN) $^ $(FUZZ_WRAPS) $(LIBS) -o $@

fuzz-seeds: test-packages
	@$(PYTHON) -B tests/fuzz/seeds.py $(BUILD)/seeds

fuzz-test: $(BUILD)/fuzz-rerun fuzz-seeds ## Run the fuzz targets on their seeds and past findings
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1 $< $(BUILD)/seeds/*/* tests/fuzz/findings/*
	@echo "The fuzz targets pass their seeds and findings."

fuzz: test-packages ## Fuzz each target for SECONDS (600) under the sanitizers; ONLY=target picks one
	@$(NEED) $(FUZZ_PACKAGES)
	@$(MAKE) $(BUILD)/fuzz/libfuzzer fuzz-seeds BUILD=$(BUILD)/fuzz FUZZING=1 CC=clang CXX=clang++ \
	    SANITIZE=address,undefined CFLAGS='-O1 -gline-tables-only'
	@$(PYTHON) -B tests/fuzz/run.py $(BUILD)/fuzz $(SECONDS) $(ONLY)

fuzz-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/fuzz
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/fuzz
	@$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy tests/fuzz/*.py

LINTS += fuzz-lint
