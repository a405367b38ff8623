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
