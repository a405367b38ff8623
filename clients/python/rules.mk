# The Python client's tests and linters, and the tools that other Python code shares.

# Debian's modules are seen by its own interpreter, which another on PATH may hide.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) $(if $(shell command -v dpkg-query),/usr/bin/python3,python3))

# Debian has no ruff. A target that runs $(RUFF) depends on python-tools.
RUFF_HOME := $(CURDIR)/build/ruff
RUFF      := $(or $(shell command -v ruff),$(RUFF_HOME)/bin/ruff)
export RUFF_NO_CACHE := true

.PHONY: python-tools
python-tools: $(RUFF)

$(RUFF_HOME)/bin/ruff:
	@echo "Installing ruff under build/"
	@rm -rf $(RUFF_HOME)
	@if command -v micromamba >/dev/null; then \
	    micromamba create -q -y -p $(RUFF_HOME) -c conda-forge --no-deps ruff; \
	else \
	    $(NEED) python3-venv && $(PYTHON) -m venv $(RUFF_HOME) && $(RUFF_HOME)/bin/pip install -q ruff; \
	fi

CLIENT_TESTS += python-test
LINTS        += python-lint
.PHONY: python-test python-speed python-lint

RUN_PYTHON = FOOTING_BINARY=$(abspath $<) PYTHONPATH="$(CURDIR)/clients/python/src" $(PYTHON) -B

python-test: $(BUILD)/footing ## Test the Python client
	@$(NEED) python3-msgpack python3-pytest
	@$(RUN_PYTHON) -m pytest -q -p no:cacheprovider clients/python/tests

python-speed: $(BUILD)/footing
	@$(NEED) python3-msgpack
	@$(RUN_PYTHON) clients/python/tests/speed.py

# mypy before 1.7 knows Unpack only behind this flag, and later ones still accept it.
python-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q clients/python
	@$(RUFF) format -q --diff clients/python
	@cd clients/python && $(PYTHON) -m mypy --strict --enable-incomplete-feature=Unpack \
	    --cache-dir $(abspath $(BUILD))/mypy src tests/typed_use.py
