# The manual's examples. examples.py says how each kind of block is run.

NGINX := $(CURDIR)/build/nginx/nginx
$(NGINX):
	@configs/unpack-program.sh $(@D)/ngx_stream_module.so libnginx-mod-stream
	@configs/unpack-program.sh $@ nginx

.PHONY: manual-test manual-slow-test manual-lint

MANUAL_TESTS = FOOTING_BINARY=$(abspath $<) PYTHONPATH="$(CURDIR)/clients/python/src:$(CURDIR)/tests/cluster" \
               $(PYTHON) -B -m pytest -q -p no:cacheprovider tests/manual

manual-test: $(BUILD)/footing ## Run the manual's examples
	@$(NEED) python3-msgpack python3-pytest gltfpack curl
	@$(MANUAL_TESTS) -k test_quick

manual-slow-test: $(BUILD)/footing $(LIBRARIES) npm-package nuget-package ## Run those that need large tools too
	@$(NEED) python3-msgpack python3-pytest gltfpack curl openssl systemd docker-compose python3-setuptools
	@+$(call in_turn,$(ETCD) $(NGINX))
	@$(DOTNET) env ETCD=$(ETCD) NGINX=$(NGINX) NPM_PACKAGE=$(abspath $(BUILD))/footing-$(VERSION).tgz \
	    $(MANUAL_TESTS) -k test_slow

manual-lint: python-tools
	@$(RUFF) check -q --config clients/python/pyproject.toml tests/manual
	@$(RUFF) format -q --diff --config clients/python/pyproject.toml tests/manual

CLIENT_TESTS += manual-test
SLOW_TESTS   += manual-slow-test
LINTS        += manual-lint
