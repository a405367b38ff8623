# The cluster's tests, on a real etcd.

FAULTS ?= 50

.PHONY: cluster-test cluster-faults cluster-figures cluster-lint

$(BUILD)/cluster-bots: $(call objects,tests/cluster) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(LIBS) -o $@

WITH_ETCD = ETCD=$(ETCD) FOOTING_BINARY=$(abspath $(BUILD)/footing) FOOTING_BOTS=$(abspath $(BUILD)/cluster-bots) \
            PYTHONPATH="$(CURDIR)/clients/python/src" $(PYTHON) -B
CLUSTER_TESTS := $(BUILD)/footing $(BUILD)/cluster-bots clients/typescript/dist/index.js $(ETCD)

cluster-test: $(CLUSTER_TESTS) ## Test a cluster and its clients, with a few faults
	@$(NEED) python3-msgpack python3-pytest python3-pytest-xdist python3-jsonschema openssl
	@$(WITH_ETCD) -m pytest -q -p no:cacheprovider -n 4 tests/cluster

cluster-faults: $(CLUSTER_TESTS) ## Kill, pause and cut nodes and etcd 50 times; SEED=n varies them
	@$(NEED) python3-msgpack python3-pytest
	@FOOTING_FAULTS=$(FAULTS) FOOTING_SEED=$(SEED) $(WITH_ETCD) -m pytest -q -s -p no:cacheprovider \
	    tests/cluster/test_faults.py tests/cluster/test_clients.py

cluster-figures: $(BUILD)/footing $(ETCD) ## Measure failover, a node's speed and the load on etcd
	@$(NEED) python3-msgpack
	@$(WITH_ETCD) tests/cluster/measure.py $(ARGS)

cluster-lint: python-tools
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/cluster
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/cluster

LINTS += cluster-lint
