# What is made from protocol/schema.json. It is committed, so a build needs no Python.

.PHONY: generate vectors schema-test schema-lint

generate: ## Write the tables, types and reference that come from protocol/schema.json
	@$(NEED) python3
	@$(PYTHON) -B -m protocol.generate

$(BUILD)/obj/server/admin/openapi.o: protocol/openapi.json

WITH_DAEMON = FOOTING_BINARY=$(abspath $<) PYTHONPATH="$(CURDIR)/clients/python/tests" $(PYTHON) -B

vectors: $(BUILD)/footing ## Record the daemon's answers in protocol/vectors.json
	@$(NEED) python3-msgpack
	@$(WITH_DAEMON) tests/schema/record_vectors.py

schema-test: $(BUILD)/footing ## Hold the generated files and the daemon to the schema
	@$(NEED) python3-msgpack python3-pytest python3-jsonschema
	@$(WITH_DAEMON) -m pytest -q -p no:cacheprovider tests/schema

schema-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q --config clients/python/pyproject.toml protocol tests/schema
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml protocol tests/schema
	@$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy --namespace-packages -p protocol.generate

CLIENT_TESTS += schema-test
LINTS        += schema-lint
