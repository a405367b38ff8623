# Saved state, through the real daemon: level edits, a model of the API, and damaged folders.

SEED ?= 1

.PHONY: state-test kills state-lint

STATE_TESTS = FOOTING_BINARY=$(abspath $<) $(PYTHON) -B -m pytest -q -p no:cacheprovider

state-test: $(BUILD)/footing ## Test saved state, reloads and recordings' folders
	@$(NEED) python3-msgpack python3-pytest
	@$(STATE_TESTS) tests/state

kills: $(BUILD)/footing ## Damage a data folder 200 times, and run 20 long model tests; SEED=n varies them
	@$(NEED) python3-msgpack python3-pytest
	@FOOTING_LONG=1 FOOTING_SEED=$(SEED) $(STATE_TESTS) -s tests/state/test_damage.py tests/state/test_model.py

state-lint: python-tools
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/state
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/state

LINTS += state-lint
