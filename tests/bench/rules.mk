# The benchmark.

BENCH_PACKAGES := libbullet-dev libembree-dev

# Only the benchmark links the peers.
PEERS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tests/bench/*.cpp))

.PHONY: bench bench-packages

bench-packages: test-packages
	@$(NEED) $(BENCH_PACKAGES)

$(call objects,tests/bench): | bench-packages

$(BUILD)/obj/%.o: %.cpp | bench-packages
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CXX) -std=c++17 -I. -Iserver $$(pkg-config --cflags bullet | sed 's/-I/-isystem /g') \
	    -Wall -Wextra $(if $(WERROR),-Werror) $(CHECKS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/bench: $(call objects,tests/bench) $(PEERS) \
                $(patsubst %,$(BUILD)/obj/tests/support/%.o,base faces fairness places cheater oracle) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ -lDetourCrowd -lembree3 $$(pkg-config --libs bullet) -lstdc++ $(LIBS) -o $@

bench: LEVEL = $(if $(findstring capacity,$(ONLY)),configs/demo.json,tests/fixtures/courtyard.obj)
bench: $(BUILD)/bench $(BUILD)/footing ## Time moves and rays beside Detour, Bullet and Embree, on LEVEL=file; ONLY=crowd picks a section
	@FOOTING_BINARY=$(abspath $(BUILD)/footing) $< "$(LEVEL)" $(BUILD)/bench.json "$(ONLY)"

.PHONY: chart-lint
LINTS += chart-lint
chart-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/bench/chart.py
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/bench/chart.py
	@$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy tests/bench/chart.py
