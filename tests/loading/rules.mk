# How the cost of loading grows with a level, and with the pieces in a world.

.PHONY: loading pieces loading-lint

loading: $(BUILD)/footing test-packages ## Time baking and opening 0.5 and 5 million triangles
	@$(PYTHON) -B tests/loading/measure.py $<

pieces: $(BUILD)/footing ## Time adding, removing and restarting with 50,000 and 500,000 pieces
	@$(NEED) python3-msgpack
	@$(PYTHON) -B tests/loading/pieces.py $<

LINTS += loading-lint
loading-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/loading
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/loading
	@$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy tests/loading/measure.py tests/loading/pieces.py
