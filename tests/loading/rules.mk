# How the cost of loading grows with a level.

.PHONY: loading loading-lint

loading: $(BUILD)/footing test-packages ## Time baking and opening 0.5 and 5 million triangles
	@$(PYTHON) -B tests/loading/measure.py $<

LINTS += loading-lint
loading-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/loading
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/loading
	@$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy tests/loading/measure.py
